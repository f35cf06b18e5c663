-- Reads: classes, thresholds, groups.
-- Makes: the least count, and basket weight, that an itemset of each class needs. A class is the
--   itemsets that start with one item or pair; none scores more than its count over the `scale`.
SELECT c.class_id, greatest(t.min_count, $count_of_cut) AS min_count,
  CAST(floor(least(t.cut * $slack * g.weight, 4e18)) AS BIGINT) AS min_weight,  -- if carried
FROM $classes AS c
JOIN $thresholds AS t USING (group_id)
JOIN $groups AS g USING (group_id)  -- if carried
