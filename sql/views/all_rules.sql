-- Reads: splits; the stored counts of rules' sides, groups.
-- Makes: a row per split of a frequent itemset. Each measure divides once, so that a value that
--   equals a threshold compares as equal.
WITH sides AS NOT MATERIALIZED (
  SELECT *,
    array_to_string(items, ', ') AS itemset  -- unless labelled
  FROM $_sides
), counts AS (
  SELECT
    s.rule_id, s.size, s.group_id,
    s.itemset_value, s.consequent_value, s.basket_value,   -- if valued
    a.itemset AS antecedent, a.items AS antecedent_items,
    c.itemset AS consequent, c.items AS consequent_items,  -- if wide_consequents
    s.label AS consequent, [s.item] AS consequent_items,   -- unless wide_consequents
    s.valid_from, s.valid_to, s.baskets,                   -- if lifespan
    g.baskets,                                             -- unless lifespan
    s.weighted_support, a.weighted_support AS antecedent_weighted,  -- if weighted
    s.count, a.count AS antecedent_count, c.count AS consequent_count
  FROM $_rule_keys AS s
  JOIN $_groups AS g ON g.group_id = s.group_id
  JOIN sides AS c ON c.key = xor(g.code, s.consequent_code) AND c.size <= $max_consequent
    AND c.valid_from = s.valid_from AND c.valid_to = s.valid_to  -- if lifespan
  JOIN sides AS a ON a.key = xor(s.key, s.consequent_code)
    AND a.valid_from = s.valid_from AND a.valid_to = s.valid_to  -- if lifespan
), cells AS (
  SELECT *, CAST(count AS DOUBLE) AS ac, CAST(antecedent_count AS DOUBLE) AS a,
    CAST(consequent_count AS DOUBLE) AS c, CAST(baskets AS DOUBLE) AS n
  FROM counts
)
SELECT
  $by,  -- if grouped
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
  (a * (n - c)) / nullif(n * (a - ac), 0) AS conviction,
  valid_from AS valid_from, valid_to AS valid_to,  -- if lifespan
  weighted_support AS weighted_support,                                      -- if weighted
  weighted_support / nullif(antecedent_weighted, 0) AS weighted_confidence,  -- if weighted
  CAST(itemset_value - consequent_value AS DOUBLE) AS antecedent_value,      -- if valued
  CAST(consequent_value AS DOUBLE) AS consequent_value,                      -- if valued
  CAST(basket_value AS DOUBLE) AS basket_value,                              -- if valued
FROM cells
JOIN $_group_names AS g USING (group_id)  -- if grouped
