-- Reads: some rules; the keys of all rules.
-- Makes: them with the p-value of Fisher's one-sided test, and whether it stays below the level
--   when multiplied by the number of rules tested (Bonferroni). The hypergeometric tail is summed
--   only where its terms matter: near the mean, or until they have shrunk by e^-25.
WITH cells AS (
  SELECT *, CAST(count AS DOUBLE) AS ac, CAST(antecedent_count AS DOUBLE) AS a,
    CAST(consequent_count AS DOUBLE) AS c, CAST(baskets AS DOUBLE) AS n
  FROM $candidates
), spread AS (
  SELECT *, a * c / n AS mean, 8 * sqrt(a * c * (n - a) * (n - c) / (n * n * n)) + 25 AS reach,
    (a - ac) * (c - ac) / ((ac + 1) * (n - a - c + ac + 1)) AS shrinking,
    lgamma(a + 1) + lgamma(n - a + 1) + lgamma(c + 1) + lgamma(n - c + 1) - lgamma(n + 1) AS margins
  FROM cells
), tails AS (
  SELECT *, CASE WHEN ac < mean - reach THEN 1 ELSE least(1, list_sum(list_transform(
    range(count, 1 + CAST(floor(least(a, c, greatest(ac, mean) + reach,
      CASE WHEN shrinking > 0 AND shrinking < 1 THEN ac + 1 - 25 / ln(shrinking) ELSE n END
    )) AS BIGINT)),
    lambda k: exp(
      margins - lgamma(k + 1) - lgamma(a - k + 1) - lgamma(c - k + 1) - lgamma(n - a - c + k + 1)
    )
  ))) END AS p_value
  FROM spread
)
SELECT t.*, t.p_value * tests.rules <= $significance * (1 + 1e-9) AS is_significant
FROM tails AS t
JOIN (SELECT group_id, count(*) AS rules FROM $_rule_keys GROUP BY group_id) AS tests
  ON tests.group_id = t.group_id  -- if grouped
  ON tests.group_id = 1           -- unless grouped
