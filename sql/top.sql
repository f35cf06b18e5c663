-- The threshold that gives the top K itemsets: start low, and raise it after every level.

-- name: start
-- The thresholds to start from: an itemset must occur twice.
SELECT group_id, greatest(min_count, 2) AS min_count, cut, false AS above_ties
FROM $thresholds;

-- name: best
-- How many itemsets of two or more items, new or from before, have each score that is still in the
-- running.
WITH scores AS (
  SELECT group_id, score, 1 AS itemsets
  FROM $scored JOIN $thresholds USING (group_id)
  WHERE len(item_ids) > 1 AND count >= min_count
  UNION ALL SELECT group_id, score, itemsets FROM $best  -- if $best
)
SELECT s.group_id, s.score, sum(s.itemsets) AS itemsets
FROM scores AS s
JOIN $thresholds AS t USING (group_id)
WHERE s.score >= eased(t.cut) AND s.score > 0
GROUP BY s.group_id, s.score;

-- name: raised
-- The thresholds raised to the K-th best score so far, or to just above it if ties would bring in
-- more than 10 K itemsets. Later levels can only raise them further.
WITH running AS (
  SELECT *, sum(itemsets) OVER (PARTITION BY group_id ORDER BY score DESC) AS reached
  FROM $best
), kth AS (
  SELECT group_id, max(score) AS score, min(reached) > 10 * $top AS too_many_ties
  FROM running
  WHERE reached >= $top
  GROUP BY group_id
)
SELECT
  t.group_id,
  t.min_count,
  CASE WHEN k.too_many_ties THEN k.score * (1 + 3e-9) ELSE greatest(t.cut, k.score) END AS cut,
  coalesce(k.too_many_ties, t.above_ties) AS above_ties
FROM $thresholds AS t
LEFT JOIN kth AS k USING (group_id);

-- name: swamped
-- The groups with baskets that are worth the least value by themselves, and have too many subsets.
SELECT b.group_id
FROM $baskets AS b
JOIN $thresholds AS t ON t.group_id = b.group_id
JOIN $groups AS g ON g.group_id = b.group_id
WHERE b.weight >= eased(t.cut) * g.weight
GROUP BY b.group_id
HAVING sum(pow(2, least(b.line_count, $max_size * log2(b.line_count), 100))) > $most;

-- name: settled
-- The run's thresholds. Above a tie, the cut moves up to the next score that occurs, if any does.
-- A group with fewer than K itemsets keeps the count of 2, and so does one that is swamped.
SELECT
  t.group_id,
  CASE WHEN t.cut > given.cut
      AND t.group_id NOT IN (SELECT group_id FROM $swamped)  -- if $swamped
    THEN given.min_count ELSE t.min_count
  END AS min_count,
  CASE WHEN t.above_ties THEN coalesce(next.score, t.cut) ELSE t.cut END AS cut,
  t.above_ties,
  t.above_ties AND next.score IS NULL AS leaves_nothing
FROM $thresholds AS t
JOIN $given AS given ON given.group_id = t.group_id
LEFT JOIN (
  SELECT b.group_id, min(b.score) AS score
  FROM $best AS b
  JOIN $thresholds AS t ON t.group_id = b.group_id AND b.score >= t.cut
  GROUP BY b.group_id
) AS next ON next.group_id = t.group_id;

-- name: in_every_basket
-- Where ties leave nothing: the items that are in every basket, unless the user asked for them.
SELECT c.group_id, c.item_id, i.label AS example
FROM $item_counts AS c
JOIN $thresholds AS t USING (group_id)
JOIN $items AS i USING (item_id)
WHERE t.leaves_nothing AND c.count = c.baskets
  AND c.item_id NOT IN (SELECT item_id FROM $required)     -- if $required
  AND c.item_id NOT IN (SELECT item_id FROM $consequents)  -- if $consequents
ORDER BY c.item_id;

-- name: others
-- The counts of the items that are not set aside.
SELECT * FROM $item_counts ANTI JOIN $set_aside USING (group_id, item_id);
