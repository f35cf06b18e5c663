-- Reads: the raised thresholds, best, the thresholds that the user gave.
-- Makes: the run's thresholds. Above a tie, the cut moves up to the next score that occurs.
--   A group with fewer than K itemsets keeps the count of 2.
SELECT
  t.group_id,
  CASE WHEN t.cut > given.cut THEN given.min_count ELSE t.min_count END AS min_count,
  CASE WHEN t.above_ties THEN coalesce(next.score, t.cut) ELSE t.cut END AS cut,
  t.above_ties
FROM $thresholds AS t
JOIN $given AS given ON given.group_id = t.group_id
LEFT JOIN (
  SELECT b.group_id, min(b.score) AS score
  FROM $best AS b
  JOIN $thresholds AS t ON t.group_id = b.group_id AND b.score >= t.cut
  GROUP BY b.group_id
) AS next ON next.group_id = t.group_id
