-- Reads: merged baskets.
-- Makes: the most nodes that their tree can have.
SELECT coalesce(sum(items), 0) AS items FROM $merged
