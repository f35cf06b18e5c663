-- Reads: splits; the stored counts of rules' sides, groups.
-- Makes: a row per split of a frequent itemset. Each measure divides once, so that a value that
--   equals a threshold compares as equal.
WITH sides AS NOT MATERIALIZED (
  SELECT key, size, count, items,
    itemset                                  -- if labelled
    array_to_string(items, ', ') AS itemset  -- unless labelled
  FROM $_sides
), counts AS (
  SELECT
    s.rule_id, s.size,
    a.itemset AS antecedent, a.items AS antecedent_items,
    c.itemset AS consequent, c.items AS consequent_items,  -- if wide_consequents
    s.label AS consequent, [s.item] AS consequent_items,   -- unless wide_consequents
    s.count, a.count AS antecedent_count, c.count AS consequent_count, g.baskets,
    CAST(s.count AS DOUBLE) AS ac, CAST(a.count AS DOUBLE) AS a, CAST(c.count AS DOUBLE) AS c,
    CAST(g.baskets AS DOUBLE) AS n
  FROM $_rule_keys AS s
  JOIN $_groups AS g ON g.group_id = s.group_id
  JOIN sides AS c ON c.key = xor(g.code, s.consequent_code) AND c.size <= $max_consequent
  JOIN sides AS a ON a.key = xor(s.key, s.consequent_code)
)
SELECT
  rule_id AS rule_id,
  antecedent AS antecedent,
  consequent AS consequent,
  antecedent_items AS antecedent_items,
  consequent_items AS consequent_items,
  CAST(size AS BIGINT) AS size,
  count AS count,
  antecedent_count AS antecedent_count,
  consequent_count AS consequent_count,
  baskets AS baskets,
  ac / n AS support,
  ac / a AS confidence,
  (ac * n) / (a * c) AS lift,
  (ac * n - a * c) / (n * n) AS leverage,
  (a * (n - c)) / nullif(n * (a - ac), 0) AS conviction
FROM counts
