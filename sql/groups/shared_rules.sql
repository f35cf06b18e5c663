-- Reads: rules, the stored groups and items.
-- Makes: every rule that passes in any group, once, with a row per item. The key is without the
--   group's code.
WITH shared AS (
  SELECT DISTINCT xor($key, g.code) AS key, $consequent_code AS consequent_code,
    antecedent, consequent, antecedent_items, consequent_items
  FROM $rules AS r
  JOIN $_groups AS g USING (group_id)
)
SELECT key, consequent_code, antecedent, consequent, i.item_id,
  list_contains(antecedent_items, i.item) AS is_antecedent,
  len(antecedent_items) AS antecedent_size, len(consequent_items) AS consequent_size
FROM (SELECT *, unnest(list_concat(antecedent_items, consequent_items)) AS item FROM shared) AS m
JOIN $_items AS i ON i.item = m.item
