-- The views that compare a rule across periods, groups and runs.

-- name: rates()
-- A rule's four counts among some baskets, any of which may be zero, and the measures that are defined.
SELECT
  count AS count,
  antecedent_count AS antecedent_count,
  consequent_count AS consequent_count,
  baskets AS baskets,
  count / nullif(baskets, 0) AS support,
  count / nullif(antecedent_count, 0) AS confidence,
  (CAST(count AS DOUBLE) * baskets)
    / nullif(CAST(antecedent_count AS DOUBLE) * consequent_count, 0) AS lift;

-- name: rule_periods
-- A row per rule and period that has baskets, zeros included.
WITH keyed AS (
  SELECT *, key_in(rule_id) AS key, consequent_in(rule_id) AS consequent_code FROM $rules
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

-- name: either
-- A group's value now or before, whichever is there.
coalesce($now, $before);

-- name: rule_changes
-- A row per rule that is new, gone or has other figures.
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
  p.lift AS previous_lift
FROM $rules AS r
FULL JOIN $_previous_rules AS p ON p.rule_id = r.rule_id
WHERE r.rule_id IS NULL OR p.rule_id IS NULL
  OR r.count <> p.count OR r.support <> p.support OR r.confidence <> p.confidence OR r.lift <> p.lift;
