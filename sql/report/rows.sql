-- Reads: the chosen rules, those of them that are key rules, the stored items.
-- Makes: each as the page wants it, with its items' ids.
WITH members AS (
  SELECT m.rule_id, list_sort(list(i.item_id)) AS item_ids
  FROM (
    SELECT rule_id, unnest(list_concat(antecedent_items, consequent_items)) AS item
    FROM $rules
  ) AS m
  JOIN $_items AS i ON i.item = m.item
  GROUP BY m.rule_id
)
SELECT r.rule_id AS id, r.antecedent, r.consequent, r.count, r.support, r.confidence, r.lift, r.leverage,
  m.item_ids AS items, r.rule_id IN (SELECT rule_id FROM $key_rules) AS key,
  CAST(r.valid_from AS VARCHAR) AS "from", CAST(r.valid_to AS VARCHAR) AS "to",  -- if lifespan
  concat_ws(', ', $by_columns) AS "group",                                       -- if by_columns
  r.basket_value AS value,                                                       -- if valued
FROM $rules AS r
JOIN members AS m USING (rule_id)
ORDER BY r.leverage DESC, r.rule_id
