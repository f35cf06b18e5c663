-- Reads: the rules of the model that is about to be replaced.
-- Makes: what is needed to tell how they change.
SELECT
  $by_columns,  -- if by_columns
  rule_id, antecedent, consequent, count, support, confidence, lift
FROM $rules
