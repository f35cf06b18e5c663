-- Reads: held.
-- Makes: how many pairs the baskets hold.
SELECT coalesce(sum(items * (items - 1) // 2), 0) AS pairs
FROM (SELECT count(*) AS items FROM $held GROUP BY basket_id)
