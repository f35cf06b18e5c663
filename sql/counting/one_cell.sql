-- Reads: baskets.
-- Makes: them all in one cell.
SELECT *, 0 AS cell FROM $baskets
