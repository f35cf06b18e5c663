-- Reads: some rules; the stored itemsets and sides.
-- Makes: for each rule, the best confidence of a rule with the same consequent and a smaller
--   antecedent that is not empty; with `nearest`, of those just one item smaller.
WITH coded AS (
  SELECT rule_id, list(i.code) AS codes, CAST(count(*) AS INTEGER) AS size
  FROM (
    SELECT rule_id, unnest(antecedent_items) AS item FROM $candidates WHERE len(antecedent_items) > 1
  ) AS m
  JOIN $_items AS i ON i.item = m.item
  GROUP BY rule_id
), choices AS (
  SELECT rule_id, codes, $key AS key, $consequent_code AS consequent_code,
    unnest(codes) AS removed                                   -- if nearest
    unnest(range(1, (CAST(1 AS BIGINT) << size) - 1)) AS mask  -- unless nearest
  FROM coded
), smaller AS (
  SELECT rule_id, consequent_code, xor(key,
    removed                                                                          -- if nearest
    list_bit_xor(list_filter(codes, lambda code, place: (mask >> (place - 1)) & 1 = 1))  -- unless nearest
  ) AS key
  FROM choices
)
SELECT s.rule_id, max(whole.count / side.count) AS best
FROM smaller AS s
JOIN $_wider_itemsets AS whole ON whole.key = s.key
JOIN $_sides AS side ON side.key = xor(s.key, s.consequent_code)
  AND side.valid_from = whole.valid_from AND side.valid_to = whole.valid_to  -- if lifespan
GROUP BY s.rule_id
