-- Apriori (Agrawal and Srikant, 1994), from the pairs of pairs.sql on. Each level is four steps:
-- growing, words, candidates, frequent. Itemsets that differ only in their last item are siblings,
-- and what they share is their parent.
--
-- The textbook joins lists of items, prunes by subsets, and then scans the baskets. Here the join is
-- of bitmaps, a bit per basket, so it counts as it goes: there is no scan, and no subset test to
-- spare one. A bitmap is a row per `block` of 63 baskets, whose bits are a `word`.
--
--   AB 1101 and AC 0111, siblings under A, give ABC 0101: two baskets.

-- name: candidates
-- Apriori's join: each itemset extended by the last item of a later sibling, with the baskets that
-- the two share. A candidate that no basket holds never appears.
SELECT l.key AS parent, r.key AS sibling, l.word & r.word AS word,
  l.weight,  -- if sums_weights
FROM $words AS l
JOIN $words AS r
  ON r.parent = l.parent AND r.block = l.block AND r.position < l.position
  AND r.weight = l.weight  -- if sums_weights
WHERE (l.word & r.word) <> 0
  AND l.grows  -- if $anchoring
  AND l.key % $batches BETWEEN $first_batch AND $last_batch  -- if $batches
;

-- name: frequent
-- Support counting: a candidate's count is its number of bits. Those that reach their class's least
-- count (see classes.sql) are the next level. An itemset's key is the XOR of its items' codes.
WITH supports AS (
  SELECT parent, sibling, CAST(sum(bit_count(word)) AS BIGINT) AS count,
    CAST(sum(bit_count(word) * weight) AS BIGINT) AS weight,  -- if sums_weights
  FROM $candidates
  GROUP BY parent, sibling
  HAVING sum(bit_count(word)) >= (SELECT min(min_count) FROM $growing)
)
SELECT
  l.group_id,
  xor(l.key, r.code) AS key,
  c.parent,
  c.sibling AS origin,
  l.class_id,
  r.item_id, r.code, r.position,
  list_append(l.item_ids, r.item_id) AS item_ids,
  c.count,
  c.weight,  -- if sums_weights
  l.count AS parent_count
FROM supports AS c
JOIN $growing AS g ON g.key = c.parent
JOIN $level AS l ON l.key = c.parent
JOIN $level AS r ON r.key = c.sibling
ANTI JOIN $clashes AS k ON k.item_id = l.item_id AND k.clash_id = r.item_id  -- if $clashes
WHERE c.count >= g.min_count
  AND c.weight >= g.min_weight  -- if sums_weights
LIMIT $room  -- if $room
;

-- name: growing
-- The itemsets of a level that enter the next join: those that reach their class's least count, which
-- may have risen, and still have a sibling.
SELECT n.key, n.parent, n.origin, n.position, n.count, n.parent_count, true AS grows, l.min_count,
  l.min_weight,  -- if sums_weights
FROM $level AS n
JOIN $limits AS l USING (class_id)
WHERE n.count >= l.min_count
  AND n.weight >= l.min_weight  -- if sums_weights
QUALIFY count(*) OVER (PARTITION BY n.parent) > 1;

-- name: words
-- The bitmap of each growing itemset: the AND of the two that it was joined from.
SELECT g.key, g.parent, g.position, l.block, l.word & r.word AS word,
  l.weight,  -- if sums_weights
FROM $growing AS g
JOIN $words AS l ON l.key = g.parent
JOIN $words AS r ON r.key = g.origin AND r.block = l.block
  AND r.weight = l.weight  -- if sums_weights
WHERE (l.word & r.word) <> 0;

-- name: found
-- The levels' itemsets, in the form that both engines hand over.
SELECT group_id, key, list_sort(item_ids) AS item_ids, count,
  weight,  -- if sums_weights
FROM $level;

-- name: outlook
-- What the next level would cost, and the family that is sure to grow the most: if m siblings are
-- in every basket that their parent is in, so are all 2^m sets of them.
WITH families AS (
  SELECT parent, count(*) AS siblings, sum(count) AS held, max(parent_count) AS count,
    sum(CASE WHEN grows THEN 1 ELSE 0 END) AS growing,
    sum(CASE WHEN grows AND count = parent_count THEN 1 ELSE 0 END) AS inseparable
  FROM $growing
  GROUP BY parent
)
SELECT
  sum(growing * (2 * siblings - growing - 1) / 2) AS candidates,
  sum(growing * least(siblings * ceil(count / 63), held) / 2) AS joined_words,  -- unless sums_weights
  sum(growing * held / 2) AS joined_words,                                      -- if sums_weights
  max(inseparable) AS inseparable,
  arg_max(parent, inseparable) AS parent
FROM families;

-- name: inseparable
-- The itemsets that go wherever one parent goes, for a message.
SELECT item_id, count, group_id FROM $level WHERE parent = $parent AND count = parent_count LIMIT 3;
