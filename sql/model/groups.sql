-- The strongest rules in every group, and how each group differs from the others.

-- name: rule_groups
-- A row per compared rule and group, zeros included.
WITH keyed AS (
  SELECT *, key_in(rule_key) AS key, consequent_in(rule_key) AS consequent_code FROM $_compared_rules
), counts AS (
  SELECT r.rule_key, r.antecedent, r.consequent, g.group_id, g.baskets,
    'r' || hex(xor(r.key, g.code)) || '-' || hex(r.consequent_code) AS rule_id,
    coalesce(whole.count, 0) AS count,
    coalesce(a.count, 0) AS antecedent_count,
    coalesce(c.count, 0) AS consequent_count
  FROM keyed AS r
  CROSS JOIN $_groups AS g
  LEFT JOIN $_group_counts AS whole ON whole.cell = g.group_id AND whole.key = r.key
  LEFT JOIN $_group_counts AS a ON a.cell = g.group_id AND a.key = xor(r.key, r.consequent_code)
  LEFT JOIN $_group_counts AS c ON c.cell = g.group_id AND c.key = r.consequent_code
)
SELECT
  group_id, rule_id, antecedent, consequent,
  rates(),
  rule_key
FROM counts;

-- name: group_differences
-- A row per compared rule and group, against all the other groups together. With customers, the
-- design effect is the variance of the difference over what independent baskets would give it.
WITH totals AS (
  SELECT r.*, count(*) OVER () AS comparisons,
    CAST((sum(count) OVER rule) - count AS BIGINT) AS other_count,
    CAST((sum(antecedent_count) OVER rule) - antecedent_count AS BIGINT) AS other_antecedent_count,
    -- DuckDB 1.4.0 cannot read a window inside nullif().
    CASE WHEN sum(antecedent_count) OVER rule > 0
      THEN (sum(count) OVER rule) / (sum(antecedent_count) OVER rule)
    END AS p,
    h.held_squares, h.products, h.occasion_squares,  -- if has_customers
  FROM (SELECT group_id, rule_key, rule_id, antecedent, consequent, count, antecedent_count, confidence FROM $rule_groups) AS r
  LEFT JOIN $_habits AS h ON h.id = r.rule_key AND h.group_id = r.group_id  -- if has_customers
  WINDOW rule AS (PARTITION BY r.rule_key)
), scattered AS (
  SELECT *, CAST(other_antecedent_count AS DOUBLE) AS m, CAST(antecedent_count AS DOUBLE) AS n,
    coalesce(scatter(p, held_squares, products, occasion_squares), 0) AS here,  -- if has_customers
  FROM totals
), effects AS (
  SELECT *,
    1 AS effect  -- unless has_customers
    greatest(1, ((sum(here) OVER (PARTITION BY rule_key) - here) * n * n + here * m * m)  -- if has_customers
      / nullif(p * (1 - p) * m * n * (m + n), 0)) AS effect                               -- if has_customers
  FROM scattered
)
SELECT
  group_id, rule_key, rule_id, antecedent, consequent, count, antecedent_count, confidence,
  other_count, other_antecedent_count,
  other_count / nullif(other_antecedent_count, 0) AS other_confidence,
  verdict(other_count, other_antecedent_count, count, antecedent_count, effect, comparisons, $significance) AS verdict
FROM effects;

-- name: verdicts
-- How many rules have each verdict.
SELECT verdict, count(*) AS rules FROM $group_differences GROUP BY verdict;
