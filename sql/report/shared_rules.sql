-- Reads: the stored shared rules, the chosen rules.
-- Makes: the shared rules of the best of those, as far as there is room.
SELECT * FROM $_shared_rules
WHERE (antecedent, consequent) IN (
  SELECT (antecedent, consequent) FROM $rules ORDER BY leverage DESC, rule_id
  LIMIT (SELECT $points // count(*) FROM $_groups)
)
