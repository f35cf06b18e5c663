-- The views that compare a rule across periods, groups and runs.

-- name: rule_periods
-- A row per rule and period that has baskets, zeros included.
WITH keyed AS (
  SELECT rule_id, antecedent, consequent, key_in(rule_id) AS key, consequent_in(rule_id) AS consequent_code,
    group_id,  -- if grouped
  FROM $rules
), counts AS (
  SELECT r.rule_id, r.antecedent, r.consequent, p.cell AS period, p.baskets, g.group_id,
    coalesce(whole.count, 0) AS count,
    coalesce(a.count, 0) AS antecedent_count,
    coalesce(c.count, 0) AS consequent_count
  FROM keyed AS r
  JOIN $_groups AS g ON true
    AND g.group_id = r.group_id  -- if grouped
  JOIN $_periods AS p ON p.group_id = g.group_id
  LEFT JOIN $_period_counts AS whole ON whole.cell = p.cell AND whole.key = r.key
  LEFT JOIN $_period_counts AS a ON a.cell = p.cell AND a.key = xor(r.key, r.consequent_code)
  LEFT JOIN $_period_counts AS c ON c.cell = p.cell AND c.key = xor(g.code, r.consequent_code)
)
SELECT
  g.group_id AS group_id, $by,  -- if grouped
  rule_id AS rule_id,
  antecedent AS antecedent,
  consequent AS consequent,
  period AS period,
  rates()
FROM counts
JOIN $_group_names AS g USING (group_id)  -- if grouped
;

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
  g.group_id AS group_id, $by,
  rule_id AS rule_id,
  antecedent AS antecedent,
  consequent AS consequent,
  rates(),
  rule_key AS rule_key
FROM counts
JOIN $_group_names AS g USING (group_id);

-- name: group_differences
-- A row per compared rule and group, against all the other groups together. With customers, the
-- design effect is the variance of the difference over what independent baskets would give it.
WITH totals AS (
  SELECT r.*, count(*) OVER () AS comparisons,
    CAST(sum(count) OVER rule - count AS BIGINT) AS other_count,
    CAST(sum(antecedent_count) OVER rule - antecedent_count AS BIGINT) AS other_antecedent_count,
    sum(count) OVER rule / nullif(sum(antecedent_count) OVER rule, 0) AS p,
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
  g.group_id AS group_id, $by,
  rule_key AS rule_key,
  rule_id AS rule_id,
  antecedent AS antecedent,
  consequent AS consequent,
  count AS count,
  antecedent_count AS antecedent_count,
  confidence AS confidence,
  other_count AS other_count,
  other_antecedent_count AS other_antecedent_count,
  other_count / nullif(other_antecedent_count, 0) AS other_confidence,
  verdict(other_count, other_antecedent_count, count, antecedent_count, effect, comparisons, $significance) AS verdict
FROM effects
JOIN $_group_names AS g USING (group_id);

-- name: any_change
-- A rule that is not as it was, if there is one.
SELECT 1 AS found
FROM $rules AS r
FULL JOIN $previous AS p ON p.rule_id = r.rule_id
WHERE NOT coalesce(r.count = p.count AND r.support = p.support AND r.confidence = p.confidence AND r.lift = p.lift, false)
LIMIT 1;

-- name: recounts
-- Each new or gone rule's counts in the run that lacks it. If the run before did not keep a new
-- rule's itemset, its count was below the threshold, and no more than a lone consequent's, which is
-- 0 if that was not sold. Of those, take the one nearest to no change.
SELECT rule_id, count, antecedent_count FROM $gone
UNION ALL
SELECT r.rule_id,
  coalesce(whole.count, CASE WHEN c.count IS NOT NULL THEN least(
    c.count,
    CASE WHEN len(r.consequent_items) = 1 THEN coalesce(consequent.count, 0) END,
    CAST(round(r.confidence * a.count) AS BIGINT)
  ) END),
  a.count
FROM (SELECT * FROM $rules ANTI JOIN $previous USING (rule_id)) AS r
JOIN $counts AS a ON a.key = xor(key_in(r.rule_id), consequent_in(r.rule_id))
LEFT JOIN $counts AS whole ON whole.key = key_in(r.rule_id)
LEFT JOIN $ceilings AS c ON c.group_id = a.group_id
LEFT JOIN $counts AS consequent ON consequent.key = xor(c.code, consequent_in(r.rule_id));

-- name: either
-- A group's value now or before, whichever is there.
coalesce($now, $before)                                    -- unless $retyped
coalesce(CAST($now AS VARCHAR), CAST($before AS VARCHAR))  -- if $retyped
;

-- name: rule_changes
-- A row per rule that is new, gone or has other figures.
WITH changes AS (
  SELECT
    $either_group,  -- if grouped
    coalesce(r.rule_id, p.rule_id) AS rule_id,
    CASE WHEN p.rule_id IS NULL THEN 'new' WHEN r.rule_id IS NULL THEN 'gone' ELSE 'changed' END AS change,
    coalesce(r.antecedent, p.antecedent) AS antecedent,
    coalesce(r.consequent, p.consequent) AS consequent,
    r.count AS count,
    p.count AS previous_count,
    r.support AS support,
    p.support AS previous_support,
    r.confidence AS confidence,
    p.confidence AS previous_confidence,
    r.lift AS lift,
    p.lift AS previous_lift,
    verdict(
      coalesce(p.count, o.count), coalesce(p.antecedent_count, o.antecedent_count),
      coalesce(r.count, o.count), coalesce(r.antecedent_count, o.antecedent_count),
      1, count(*) OVER (), $significance
    ) AS verdict
  FROM $rules AS r
  FULL JOIN $_previous_rules AS p ON p.rule_id = r.rule_id
  LEFT JOIN $_recounts AS o ON o.rule_id = coalesce(r.rule_id, p.rule_id)
)
SELECT * FROM changes
WHERE change <> 'changed' OR count <> previous_count OR support <> previous_support
  OR confidence <> previous_confidence OR lift <> previous_lift;
