-- What the page shows of some chosen rules.

-- name: rules
-- Each rule as the page wants it, with its items' ids.
WITH members AS (
  SELECT m.rule_id, list_sort(list(i.item_id)) AS item_ids
  FROM (
    SELECT rule_id, unnest(list_concat(antecedent_items, consequent_items)) AS item
    FROM $rules
  ) AS m
  JOIN (SELECT DISTINCT item_id, item FROM $items) AS i ON i.item = m.item
  GROUP BY m.rule_id
)
SELECT r.rule_id AS id, r.antecedent, r.consequent, r.count, r.support, r.confidence, r.lift, r.leverage,
  m.item_ids AS items, r.rule_id IN (SELECT rule_id FROM $key_rules) AS key,
  CAST(r.valid_from AS VARCHAR) AS "from", CAST(r.valid_to AS VARCHAR) AS "to",  -- if lifespan
  concat_ws(', ', $by) AS "group",                                       -- if grouped
  r.basket_value AS value,                                                       -- if valued
FROM $rules AS r
JOIN members AS m USING (rule_id)
ORDER BY r.leverage DESC, r.rule_id;

-- name: items
-- The items that the rules mention.
SELECT item_id AS id, label, CAST(sum(count) AS BIGINT) AS count,
  CAST(min(valid_from) AS VARCHAR) AS "from", CAST(max(valid_to) AS VARCHAR) AS "to",  -- if lifespan
FROM $items
WHERE item IN (SELECT unnest(list_concat(antecedent_items, consequent_items)) FROM $rules)
GROUP BY item_id, label
ORDER BY label, item_id;

-- name: trends
-- The support of each rule in every period, best rules first, as far as there is room.
SELECT p.rule_id AS id, list(CAST(p.period AS VARCHAR) ORDER BY p.period) AS x,
  list(round(p.support, 5) ORDER BY p.period) AS y
FROM $rule_periods AS p
JOIN $rules AS r USING (rule_id)
GROUP BY p.rule_id, r.leverage
QUALIFY sum(count(*)) OVER (ORDER BY r.leverage DESC, p.rule_id) <= $points;

-- name: groups
-- The confidence of the best rules in every group, as far as there is room.
SELECT antecedent, consequent, list(concat_ws(', ', $by) ORDER BY group_id) AS x,
  list(round(confidence, 4) ORDER BY group_id) AS y
FROM $rule_groups
SEMI JOIN (
  SELECT antecedent, consequent FROM $rules ORDER BY leverage DESC, rule_id
  LIMIT (SELECT $points // count(*) FROM $groups)
) USING (antecedent, consequent)
GROUP BY antecedent, consequent;
