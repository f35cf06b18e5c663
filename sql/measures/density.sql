-- Reads: ranked.
-- Makes: how many rows are left to mine, and their density: the support of an average row's item.
SELECT coalesce(sum(count), 0) AS volume, sum(count * (count / baskets)) / sum(count) AS density
FROM $ranked
