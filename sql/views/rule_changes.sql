-- Reads: rules, the stored rules of the run before.
-- Makes: a row per rule that is new, gone or has other figures.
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
  OR r.count <> p.count OR r.support <> p.support OR r.confidence <> p.confidence OR r.lift <> p.lift
