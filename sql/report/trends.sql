-- Reads: rule_periods, for the chosen rules.
-- Makes: the support of each in every period, best rules first, as far as there is room.
SELECT p.rule_id AS id, list(CAST(p.period AS VARCHAR) ORDER BY p.period) AS x,
  list(round(p.support, 5) ORDER BY p.period) AS y
FROM $rule_periods AS p
JOIN $rules AS r USING (rule_id)
GROUP BY p.rule_id, r.leverage
QUALIFY sum(count(*)) OVER (ORDER BY r.leverage DESC, p.rule_id) <= $points
