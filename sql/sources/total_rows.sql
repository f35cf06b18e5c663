-- Reads: lines.
-- Makes: the key of a row that sums up the others, if there is one.
SELECT basket AS example
FROM (SELECT DISTINCT basket FROM $lines)
WHERE regexp_full_match(lower(basket), '(grand |sub)?totals?:?|sum:?')
LIMIT 1
