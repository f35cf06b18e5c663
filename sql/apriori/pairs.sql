-- Reads: pair_counts, ranked.
-- Makes: level 2: the pairs that reach their first item's least count. The square root undoes
--   the numbering of pairs.
WITH counted AS (
  SELECT pair, CAST(sum(count) AS BIGINT) AS count,
    CAST(sum(weight) AS BIGINT) AS weight,  -- if carried
  FROM $pair_counts
  GROUP BY pair
  HAVING sum(count) >= (SELECT min(min_count) FROM $ranked)
), decoded AS (
  SELECT *, CAST(floor((1 + sqrt(1 + 8e0 * pair)) / 2) AS BIGINT) AS first_rank
  FROM counted
)
SELECT
  a.group_id,
  xor(a.key, b.code) AS key,
  a.key AS parent,
  p.pair AS origin,  -- what its bitmap is made from
  xor(a.key, b.code) AS class_id,  -- if anchored
  a.class_id,                      -- unless anchored
  b.item_id, b.code, b.position,
  [a.item_id, b.item_id] AS item_ids,
  p.count,
  p.weight,  -- if carried
  a.count AS parent_count
FROM decoded AS p
JOIN $ranked AS a ON a.rank = p.first_rank
JOIN $ranked AS b ON b.rank = p.pair - ((p.first_rank * (p.first_rank - 1)) >> 1)
ANTI JOIN $kin AS k ON k.item_id = a.item_id AND k.kin_id = b.item_id  -- if kin
WHERE a.leads AND p.count >= a.min_count
  AND p.weight >= a.min_weight  -- if carried
LIMIT $room  -- if room unless distributed
