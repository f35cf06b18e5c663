-- Reads: a rule's four counts among some baskets, any of which may be zero.
-- Makes: them, and the measures that are defined.
SELECT
  count AS count,
  antecedent_count AS antecedent_count,
  consequent_count AS consequent_count,
  baskets AS baskets,
  count / nullif(baskets, 0) AS support,
  count / nullif(antecedent_count, 0) AS confidence,
  (CAST(count AS DOUBLE) * baskets)
    / nullif(CAST(antecedent_count AS DOUBLE) * consequent_count, 0) AS lift
