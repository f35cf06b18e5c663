-- Reads: rules, the stored items.
-- Makes: a row per rule, side and item, for tools that cannot read lists.
WITH sides AS (
  SELECT rule_id, 'antecedent' AS side, unnest(antecedent_items) AS item FROM $rules
  UNION ALL
  SELECT rule_id, 'consequent' AS side, unnest(consequent_items) AS item FROM $rules
)
SELECT
  s.rule_id AS rule_id,
  s.side AS side,
  CAST(i.item_id AS BIGINT) AS item_id,
  i.item AS item,
  i.label AS label
FROM sides AS s
JOIN $_items AS i ON i.item = s.item
