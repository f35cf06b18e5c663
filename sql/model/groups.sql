-- Reads: groups, thresholds.
-- Makes: the stored groups, each with the thresholds that it was mined at.
SELECT
  g.*,
  greatest(t.min_count, $count_of_cut) AS min_count,  -- if plain
  t.min_count,                                        -- unless plain
  t.cut AS min_score,
  t.above_ties,        -- if top
  false AS above_ties  -- unless top
FROM $groups AS g
JOIN $thresholds AS t USING (group_id)
