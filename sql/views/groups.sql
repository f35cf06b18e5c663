-- Reads: the stored groups.
-- Makes: a row per group, with the thresholds that it was mined at.
SELECT $by, baskets AS baskets, min_count AS min_count, nullif(min_score, 0) AS min_score
FROM $_groups
JOIN $_group_names AS g USING (group_id)
