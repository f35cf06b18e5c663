-- Reads: occurrences, baskets.
-- Makes: them with their basket's weight.
SELECT o.*, b.weight
FROM $occurrences AS o
JOIN $baskets AS b ON b.basket_id = o.basket_id
ORDER BY o.basket_id  -- if sliced
