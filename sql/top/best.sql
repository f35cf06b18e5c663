-- Reads: the scored itemsets of a level, the best scores so far, thresholds.
-- Makes: how many itemsets have each score that is still in the running.
WITH scores AS (
  SELECT group_id, score, 1 AS itemsets FROM $scored
  UNION ALL SELECT group_id, score, itemsets FROM $best  -- if best
)
SELECT s.group_id, s.score, sum(s.itemsets) AS itemsets
FROM scores AS s
JOIN $thresholds AS t USING (group_id)
WHERE s.score >= t.cut * $slack AND s.score > 0
GROUP BY s.group_id, s.score
