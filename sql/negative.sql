-- Negative rules need the count of every frequent itemset with every frequent item outside it.

-- name: volume
-- How many such pairs there are, if too many.
SELECT sum(itemsets * items) AS example
FROM (
  SELECT count(*) AS itemsets, sum(CASE WHEN len(item_ids) = 1 THEN 1 ELSE 0 END) AS items
  FROM $frequent
  GROUP BY group_id
)
HAVING sum(itemsets * items) > $most;

-- name: counts
-- The baskets that hold both, even none; kept if chi-square says that the two are not independent.
WITH together AS (
  SELECT m.key, w.item_id,
    sum(bit_count(m.word & w.word) * m.weight) AS weight,  -- if carried
    sum(bit_count(m.word & w.word)) AS count
  FROM $matches AS m
  JOIN $item_words AS w ON w.block = m.block AND (m.word & w.word) <> 0
  GROUP BY m.key, w.item_id
), cells AS (
  SELECT a.group_id, a.key AS a_key, b.key AS b_key,
    CAST(a.weight AS DOUBLE) AS a_weight, CAST(b.weight AS DOUBLE) AS b_weight,  -- if carried
    CAST(coalesce(t.weight, 0) AS DOUBLE) AS weight,                             -- if carried
    CAST(a.count AS DOUBLE) AS a, CAST(b.count AS DOUBLE) AS b,
    CAST(coalesce(t.count, 0) AS DOUBLE) AS ab, CAST(g.baskets AS DOUBLE) AS n
  FROM $frequent AS a
  JOIN (SELECT *, item_ids[1] AS item_id FROM $frequent WHERE len(item_ids) = 1) AS b
    ON b.group_id = a.group_id
  JOIN $groups AS g ON g.group_id = a.group_id
  LEFT JOIN together AS t ON t.key = a.key AND t.item_id = b.item_id
  WHERE NOT list_contains(a.item_ids, b.item_id)
), tested AS (
  SELECT *, n * pow(n * ab - a * b, 2) / nullif(a * (n - a) * b * (n - b), 0) AS chi_square
  FROM cells
)
SELECT
  a_weight, b_weight, weight,  -- if carried
  group_id, a_key, b_key, CAST(ab AS BIGINT) AS count, chi_square
FROM tested
WHERE chi_square >= $min_chi_square * (1 - 1e-9);
