-- Reads: thresholds.
-- Makes: the thresholds that the search for the top K starts from: an itemset must occur twice.
SELECT group_id, greatest(min_count, 2) AS min_count, cut, false AS above_ties
FROM $thresholds
