-- Reads: rules, their keys, the stored counts by period.
-- Makes: a row per rule and period that has baskets, zeros included.
WITH counts AS (
  SELECT r.rule_id, r.antecedent, r.consequent, p.period, p.baskets, k.group_id,
    coalesce(whole.count, 0) AS count,
    coalesce(a.count, 0) AS antecedent_count,
    coalesce(c.count, 0) AS consequent_count
  FROM $rules AS r
  JOIN $_rule_keys AS k ON k.rule_id = r.rule_id
  JOIN $_groups AS g ON g.group_id = k.group_id
  JOIN $_periods AS p ON p.group_id = k.group_id
  LEFT JOIN $_period_counts AS whole ON whole.period = p.period AND whole.key = k.key
  LEFT JOIN $_period_counts AS a ON a.period = p.period AND a.key = xor(k.key, k.consequent_code)
  LEFT JOIN $_period_counts AS c ON c.period = p.period AND c.key = xor(g.code, k.consequent_code)
)
SELECT
  $by,  -- if grouped
  rule_id AS rule_id,
  antecedent AS antecedent,
  consequent AS consequent,
  period AS period,
  $rates
FROM counts
JOIN $_group_names AS g USING (group_id)  -- if grouped
