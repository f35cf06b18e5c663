-- Reads: all_rules.
-- Makes: the rules that pass the run's thresholds.
SELECT *
FROM $all_rules
WHERE confidence >= $min_confidence
  AND lift >= $min_lift  -- if min_lift
  AND weighted_confidence >= $min_weighted_confidence * $slack  -- if min_weighted_confidence
