-- Apriori's level 2, the only one that reads the baskets. It lists the pairs in each basket and counts
-- them. Each frequent pair then gets a bitmap over the baskets of its first item, for apriori.sql.

-- name: held
-- Each ranked item of each basket in a slice, once.
SELECT
  DISTINCT  -- if $repeats
  o.weight,  -- if sums_weights
  o.basket_id, r.rank
FROM $slice AS o
JOIN $ranked AS r ON r.item_id = o.item_id
  AND r.group_id = o.group_id  -- if grouped
;

-- name: candidates
-- A row per basket and pair of its items.
-- A pair of ranks a > b is the one number a(a - 1)/2 + b: with few items, DuckDB counts these in an
-- array instead of a hash table.
-- A basket goes by its number among those that hold a: bitmaps over these local numbers stay dense
-- however rare a is. The numbering starts again in each range of baskets, so that no task sees them
-- all; and for each weight, so that a word's weight is its number of bits times one.
WITH numbered AS (
  SELECT *,
    $first_basket +             -- unless distributed
    ((basket_id >> 20) << 20) +  -- if distributed
    row_number() OVER (
      PARTITION BY
        basket_id >> 20,  -- if distributed
        weight,           -- if sums_weights
        rank
    ) - 1 AS place
  FROM $held
), leaders AS (
  SELECT basket_id, rank,
    (rank * (rank - 1)) >> 1 AS base,                  -- unless $many_items
    (CAST(rank AS BIGINT) * (rank - 1)) >> 1 AS base,  -- if $many_items
    CAST(place AS INTEGER) AS local_id,                -- unless distributed
    place AS local_id,                                 -- if distributed
    weight,                                            -- if sums_weights
  FROM numbered
), baskets AS (
  SELECT basket_id, list(rank) AS ranks FROM $held GROUP BY basket_id
), paired AS (
  SELECT l.rank, l.base, l.local_id, unnest(b.ranks) AS partner,
    l.weight,  -- if sums_weights
  FROM leaders AS l
  JOIN baskets AS b ON b.basket_id = l.basket_id
)
SELECT base + partner AS pair, local_id,
  weight,  -- if sums_weights
FROM paired
WHERE partner < rank;

-- name: sifted
-- Of very many pairs, most are rare. Counting them in buckets needs only an array, and no pair of a
-- rare bucket can be frequent (the hashing of Park, Chen and Yu).
SELECT *
FROM $pair_candidates
WHERE pair & ($buckets - 1) IN (
  SELECT pair % $buckets FROM $pair_candidates GROUP BY 1
  HAVING count(*) >= (SELECT min(min_count) FROM $ranked)
);

-- name: counts
-- How many baskets hold each pair. With one slice only, rare pairs can go at once.
SELECT pair, count(*) AS count,
  CAST(sum(weight) AS BIGINT) AS weight,  -- if sums_weights
FROM $pair_candidates
GROUP BY pair
HAVING count(*) >= (SELECT min(min_count) FROM $ranked)  -- unless $sliced
;

-- name: frequent
-- Level 2: the pairs that reach their first item's least count. The square root undoes the
-- numbering of pairs.
WITH supports AS (
  SELECT pair, CAST(sum(count) AS BIGINT) AS count,
    CAST(sum(weight) AS BIGINT) AS weight,  -- if sums_weights
  FROM $pair_counts
  GROUP BY pair
  HAVING sum(count) >= (SELECT min(min_count) FROM $ranked)
), decoded AS (
  SELECT *, CAST(floor((1 + sqrt(1 + 8e0 * pair)) / 2) AS BIGINT) AS first_rank
  FROM supports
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
  p.weight,  -- if sums_weights
  a.count AS parent_count
FROM decoded AS p
JOIN $ranked AS a ON a.rank = p.first_rank
JOIN $ranked AS b ON b.rank = p.pair - ((p.first_rank * (p.first_rank - 1)) >> 1)
ANTI JOIN $clashes AS k ON k.item_id = a.item_id AND k.clash_id = b.item_id  -- if $clashes
WHERE a.leads AND p.count >= a.min_count
  AND p.weight >= a.min_weight  -- if sums_weights
LIMIT $room  -- if $room
;

-- name: words
-- Each growing pair's baskets as a bitmap, in words of 63 bits; empty words are left out.
WITH words AS (
  SELECT c.pair, c.local_id // 63 AS block, bit_or(CAST(1 AS BIGINT) << (c.local_id % 63)) AS word,
    c.weight,  -- if sums_weights
  FROM $pair_candidates AS c
  JOIN (SELECT origin FROM $growing) AS g ON g.origin = c.pair
  GROUP BY ALL
)
SELECT
  g.grows,   -- if $anchoring
  w.weight,  -- if sums_weights
  g.key, g.parent, g.position, w.block, w.word
FROM words AS w
JOIN $growing AS g ON g.origin = w.pair;

-- name: reaching
-- Where two items fix a class: the pairs that reach their own limit. The others can only extend these.
SELECT n.*
FROM $level AS n
JOIN $limits AS l USING (class_id)
WHERE n.count >= l.min_count;

-- name: growing
-- Where two items fix a class: the pairs that enter Apriori's join. One that misses its own limit
-- cannot grow, but is kept if an earlier sibling that can grow asks for no more than its count.
WITH useful AS (
  SELECT n.group_id, n.key, n.parent, n.origin, n.position, n.count, n.parent_count, l.min_count,
    l.min_weight,  -- if sums_weights
    n.item_ids[1] AS leader_id, n.item_id, n.count >= l.min_count AS grows
  FROM $level AS n
  JOIN $limits AS l USING (class_id)
  WHERE n.weight >= l.min_weight  -- if sums_weights
  QUALIFY n.count >= min(CASE WHEN n.count >= l.min_count THEN l.min_count END)
    OVER (PARTITION BY n.parent ORDER BY n.position DESC)
)
SELECT * FROM useful
QUALIFY count(*) OVER (PARTITION BY parent) > 1;

-- name: volume
-- How many pairs the baskets of a slice hold.
SELECT coalesce(sum(items * (items - 1) // 2), 0) AS pairs
FROM (SELECT count(*) AS items FROM $held GROUP BY basket_id);

-- name: too_long
-- The limit on a basket, for level 2 and every other step that lists its pairs.
-- Examples of baskets that hold too many of the items to be paired, the longest first. Lines are
-- quicker to count than distinct items, so they are counted first.
WITH sizes AS (
  SELECT o.basket_id, count(DISTINCT o.item_id) AS size
  FROM $occurrences AS o
  SEMI JOIN $paired AS p ON p.item_id = o.item_id  -- if $paired
    AND p.group_id = o.group_id                    -- if $paired if grouped
  WHERE o.item_id > 0
    AND o.basket_id IN (SELECT basket_id FROM $occurrences GROUP BY basket_id HAVING count(*) > $most)
  GROUP BY o.basket_id
)
SELECT
  CAST(b.basket AS VARCHAR) AS example     -- if $baskets
  CAST(s.basket_id AS VARCHAR) AS example  -- unless $baskets
FROM sizes AS s
JOIN $baskets AS b ON b.basket_id = s.basket_id  -- if $baskets
WHERE s.size > $most
ORDER BY s.size DESC, example
LIMIT 3;
