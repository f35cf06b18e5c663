-- Reads: rules, the stored items.
-- Makes: a row per rule, side and item, for tools that cannot read lists.
WITH members AS (
  SELECT *, unnest(list_concat(antecedent_items, consequent_items)) AS item FROM $rules
)
SELECT
  $by,  -- if grouped
  m.rule_id AS rule_id,
  CASE WHEN list_contains(m.consequent_items, m.item) THEN 'consequent' ELSE 'antecedent' END AS side,
  CAST(i.item_id AS BIGINT) AS item_id,
  i.item AS item,
  i.label AS label
FROM members AS m
JOIN $_items AS i ON i.item = m.item
JOIN $_group_names AS g ON g.group_id = m.group_id  -- if grouped
