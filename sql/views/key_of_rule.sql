-- Reads: a rule_id.
-- Makes: the key of its itemset (part 1), or its consequent's code (part 2).
SELECT CAST('0x' || split_part(substring(rule_id, 2), '-', $part) AS BIGINT)
