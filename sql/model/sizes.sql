-- Reads: the stored itemsets.
-- Makes: how many there are of each size.
SELECT size, count(*) AS itemsets FROM $_itemsets GROUP BY size ORDER BY size
