-- Reads: baskets.
-- Makes: each in a cell of its own, so that a match is a basket.
SELECT *, basket_id AS cell FROM $baskets
