-- Reads: groups.
-- Makes: each group's thresholds: a least count, and `cut`, the least score of the run's measure.
SELECT group_id, greatest($min_count, $count_of_support) AS min_count, $cut AS cut
FROM $groups
