-- Each rule in each period.

-- name: rule_periods
-- A row per rule and period that has baskets, zeros included.
WITH keyed AS (
  SELECT group_id, rule_id, antecedent, consequent, key_in(rule_id) AS key, consequent_in(rule_id) AS consequent_code
  FROM $rules
), counts AS (
  SELECT r.rule_id, r.antecedent, r.consequent, p.cell AS period, p.baskets, g.group_id,
    coalesce(whole.count, 0) AS count,
    coalesce(a.count, 0) AS antecedent_count,
    coalesce(c.count, 0) AS consequent_count
  FROM keyed AS r
  JOIN $_groups AS g ON g.group_id = r.group_id
  JOIN $_periods AS p ON p.group_id = g.group_id
  LEFT JOIN $_period_counts AS whole ON whole.cell = p.cell AND whole.key = r.key
  LEFT JOIN $_period_counts AS a ON a.cell = p.cell AND a.key = xor(r.key, r.consequent_code)
  LEFT JOIN $_period_counts AS c ON c.cell = p.cell AND c.key = xor(g.code, r.consequent_code)
)
SELECT
  group_id, rule_id, antecedent, consequent, period,
  rates()
FROM counts;

-- name: sizes
-- Each group's periods, in order, and their baskets.
SELECT group_id, list(CAST(cell AS VARCHAR) ORDER BY cell) AS periods, list(baskets ORDER BY cell) AS baskets
FROM $_periods
GROUP BY group_id;

-- name: counted
-- The items and itemsets that were counted by period: the rules' own, and their sides.
SELECT * FROM (
  SELECT group_id, key, items, count FROM $_itemsets WHERE size > 1
  UNION ALL
  SELECT c.group_id, xor(g.code, i.code), [i.item], c.count
  FROM $_item_counts AS c
  JOIN $_items AS i ON i.item_id = c.item_id
  JOIN $_groups AS g ON g.group_id = c.group_id
)
WHERE key IN (SELECT key FROM $_period_counts);

-- name: trends
-- The counts of some of those in each of their group's periods.
SELECT w.key, list(coalesce(c.count, 0) ORDER BY p.cell) AS counts
FROM $wanted AS w
JOIN $_periods AS p ON p.group_id = w.group_id
LEFT JOIN $_period_counts AS c ON c.key = w.key AND c.cell = p.cell
GROUP BY w.key;
