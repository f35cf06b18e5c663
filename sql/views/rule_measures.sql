-- Reads: rules, tested; their sub-rules.
-- Makes: the wider catalogue of measures. Of n baskets, a hold the antecedent, c the consequent,
--   ac both and `neither` neither.
WITH cells AS (
  SELECT t.*, s.best, ac * n - a * c AS excess, n - a - c + ac AS neither,
    nullif(a * (n - a) * c * (n - c), 0) AS margin_product
  FROM $tested AS t
  LEFT JOIN $sub_rules AS s ON s.rule_id = t.rule_id
)
SELECT
  $by,  -- if grouped
  rule_id AS rule_id,
  antecedent AS antecedent,
  consequent AS consequent,
  count AS count,
  support AS support,
  confidence AS confidence,
  lift AS lift,
  (ac + 1.9208 - 1.96 * sqrt(ac * (a - ac) / a + 0.9604)) / (a + 3.8416) * n / c AS lift_lower,
  leverage AS leverage,
  conviction AS conviction,
  a / n AS coverage,
  ac / (a + c - ac) AS jaccard,
  ac / sqrt(a * c) AS cosine,
  (ac / a + ac / c) / 2 AS kulczynski,
  abs(a - c) / (a + c - ac) AS imbalance,
  excess / nullif(a * (n - c), 0) AS certainty,
  excess / (a * n) AS added_value,
  ac * neither / nullif((a - ac) * (c - ac), 0) AS odds_ratio,
  excess / nullif(ac * neither + (a - ac) * (c - ac), 0) AS yule_q,
  excess / sqrt(margin_product) AS phi,
  2 * excess / nullif(a * (n - c) + c * (n - a), 0) AS kappa,
  n * excess * excess / margin_product AS chi_square,
  excess / nullif(greatest(ac * (n - a), a * (c - ac)), 0) AS zhang,
  confidence - coalesce(best, 0) AS improvement,
  coalesce(best >= confidence, false) AS is_redundant,
  p_value AS p_value,
  is_significant AS is_significant
FROM cells
JOIN $_group_names AS g USING (group_id)  -- if grouped
