-- Reads: best, thresholds.
-- Makes: the thresholds raised to the K-th best score so far, or to just above it if ties would
--   bring in more than 10 K itemsets. Later levels can only raise them further.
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
LEFT JOIN kth AS k USING (group_id)
