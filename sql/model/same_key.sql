-- Reads: the stored itemsets.
-- Makes: a key that two of them share. Rules find their sides by key, so there must be none.
SELECT key AS example FROM $_itemsets GROUP BY key HAVING count(*) > 1 LIMIT 1
