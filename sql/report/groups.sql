-- Reads: rule_groups, for some rules.
-- Makes: the confidence of each in every group.
SELECT antecedent, consequent, list(concat_ws(', ', $by_columns) ORDER BY group_id) AS x,
  list(round(confidence, 4) ORDER BY group_id) AS y
FROM $rule_groups
GROUP BY antecedent, consequent
