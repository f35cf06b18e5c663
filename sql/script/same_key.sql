-- Reads: stored itemsets.
-- Makes: a key that two of them share.
SELECT key AS example FROM $keys
