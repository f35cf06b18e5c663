-- Reads: lines, baskets, items.
-- Makes: the lines as integers. An item may still occur twice in a basket.
--   Sorted, a slice of them can be read without passing over the rest.
SELECT b.basket_id, i.item_id
FROM $lines AS l
JOIN $baskets AS b ON b.basket = l.basket
JOIN $items AS i ON i.item = l.item
ORDER BY b.basket_id  -- if sliced
