-- Reads: rules; their nearest sub-rules; `promising` tested; all sub-rules of `significant`.
-- Makes: the rules that are significant and not redundant. Most redundant rules fall to a rule
--   just one item smaller, so only the rest pay for the test and for the look at every subset.
WITH promising AS MATERIALIZED (
  SELECT r.*
  FROM $rules AS r
  LEFT JOIN $nearest_sub_rules AS s ON s.rule_id = r.rule_id
  WHERE coalesce(s.best, 0) < r.confidence
), significant AS MATERIALIZED (
  SELECT rule_id, antecedent_items FROM $tested WHERE is_significant
)
SELECT r.*
FROM promising AS r
LEFT JOIN $sub_rules AS s ON s.rule_id = r.rule_id
WHERE coalesce(s.best, 0) < r.confidence AND r.rule_id IN (SELECT rule_id FROM significant)
