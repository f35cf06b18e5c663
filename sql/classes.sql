-- What is frequent, and what bounds the search.
--
-- A measure orders the items so that an itemset's first item, or first two, bound the score of every
-- itemset that starts with them: its class. So each class has a least count, and inside it the search
-- is plain. The exact score is applied last. Plain support is here; the other measures are in
-- temporal.sql, weighted.sql and item_supports.sql.

-- name: thresholds
-- Each group's thresholds: a least count, and `cut`, the least score of the run's measure.
SELECT group_id, greatest($min_count, least_count($min_support, baskets)) AS min_count, $cut AS cut
FROM $groups;

-- name: support_order
-- The items as classes, for plain support: one bound for all, and any order. So if every itemset
-- must hold a chosen item, those lead, and no other class is searched.
SELECT *, key AS class_id, 0 AS closing, CAST(baskets AS DOUBLE) AS scale,
  CAST(item_id IN (SELECT item_id FROM $chosen) AS INTEGER) AS priority  -- if $chosen
  0 AS priority                                                          -- unless $chosen
FROM $item_counts;

-- name: limits
-- The least count, and basket weight, that an itemset of each class needs. None scores more than
-- its count over the `scale`.
SELECT c.class_id, greatest(t.min_count, least_count(eased(t.cut), c.scale)) AS min_count,
  CAST(floor(least(eased(t.cut) * g.weight, 4e18)) AS BIGINT) AS min_weight,  -- if sums_weights
FROM $classes AS c
JOIN $thresholds AS t USING (group_id)
JOIN $groups AS g USING (group_id)  -- if sums_weights
;

-- name: ranked
-- The items that can be in a larger itemset, ranked. The item of highest rank leads an itemset:
-- first by the measure's priority, then the rarest. The others follow by position, highest first.
-- An item too rare to lead is kept if a class that it could extend asks for no more than its count.
WITH limited AS (
  SELECT c.*, l.min_count,
    c.priority = 1 AND  -- if $chosen_lead
    c.count >= l.min_count AS leads,
    l.min_weight,  -- if sums_weights
  FROM $classes AS c
  JOIN $limits AS l USING (class_id)
  WHERE c.count >= (SELECT min(min_count) FROM $limits)
    AND c.weight >= l.min_weight  -- if sums_weights
  QUALIFY row_number() OVER (                                                   -- if $commonest
    PARTITION BY c.group_id ORDER BY c.count DESC, c.item_id) <= $commonest     -- if $commonest
), kept AS (
  SELECT * FROM limited
  QUALIFY count >= min(CASE WHEN leads THEN min_count END) OVER (
    PARTITION BY group_id ORDER BY priority DESC, count, item_id DESC
  )
), ranked AS (
  SELECT *,
    CAST(row_number() OVER (ORDER BY group_id, priority, count DESC, item_id) AS INTEGER) AS rank
  FROM kept
)
SELECT *,
  CAST(row_number() OVER (ORDER BY group_id, closing DESC, rank) AS INTEGER) AS position  -- if anchored
  rank AS position  -- unless anchored
FROM ranked;

-- name: singles
-- Every item as a found itemset.
SELECT group_id, key, [item_id] AS item_ids, count,
  weight,  -- if sums_weights
FROM $item_counts;

-- name: support_score
-- Found itemsets with their support as the score.
SELECT f.*, f.count / g.baskets AS score
FROM $found AS f
JOIN $groups AS g USING (group_id);

-- name: frequent
-- The scored itemsets that reach the thresholds. A value equal to its threshold passes.
SELECT
  s.first, s.last, s.valid_from, s.valid_to, s.baskets,  -- if lifespan
  s.weight,  -- if sums_weights
  s.score,   -- if weighted
  s.group_id, s.key, s.item_ids, s.count
FROM $scored AS s
JOIN $thresholds AS t USING (group_id)
WHERE s.count >= t.min_count AND coalesce(s.score, 0) >= eased(t.cut)
  AND s.score > 0  -- if by_value
;

-- name: condensed
-- The maximal itemsets, which no other extends by an item; or the closed ones, which none extends at
-- the same count.
SELECT f.*
FROM $frequent AS f
ANTI JOIN (
  SELECT xor(m.key, i.code) AS key, m.count
  FROM (SELECT key, count, unnest(item_ids) AS item_id FROM $frequent) AS m
  JOIN $items AS i ON i.item_id = m.item_id
) AS e ON e.key = f.key
  AND e.count = f.count  -- if $closed
;

-- name: labels
-- The labels of a few items, for a message.
SELECT label FROM $items WHERE item_id IN ($item_ids) ORDER BY item_id;

-- name: group_title
-- The name of one group, or of the smallest, for a message.
SELECT n.title, g.baskets
FROM $group_names AS n
JOIN $groups AS g USING (group_id)
WHERE group_id = $group_id  -- if $group_id
ORDER BY g.baskets, n.title
LIMIT 1;
