-- Reads: baskets.
-- Makes: the number of baskets in each granule that has any.
SELECT group_id, granule, time, count(*) AS baskets
FROM $baskets
WHERE granule IS NOT NULL
GROUP BY group_id, granule, time
