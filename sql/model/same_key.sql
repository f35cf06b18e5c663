-- Reads: stored itemsets.
-- Makes: a key that two of them share. Rules find their sides by key, so there must be none.
SELECT key FROM $source GROUP BY key HAVING count(*) > 1 LIMIT 1
