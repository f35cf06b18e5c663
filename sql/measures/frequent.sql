-- Reads: scored itemsets, thresholds.
-- Makes: those that reach the thresholds. A value equal to its threshold passes.
SELECT
  s.first, s.last, s.valid_from, s.valid_to, s.baskets,  -- if lifespan
  s.weight,  -- if carried
  s.score,   -- if weighted
  s.group_id, s.key, s.item_ids, s.count
FROM $scored AS s
JOIN $thresholds AS t USING (group_id)
WHERE s.count >= t.min_count AND coalesce(s.score, 0) >= t.cut * $slack
