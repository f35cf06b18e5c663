-- Reads: classes, thresholds.
-- Makes: the least count that an itemset of each class needs. A class is the itemsets that start
--   with one item or pair; none of them can score more than its count over the class's `scale`.
SELECT c.class_id, greatest(t.min_count, $count_of_cut) AS min_count
FROM $classes AS c
JOIN $thresholds AS t USING (group_id)
