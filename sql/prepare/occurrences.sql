-- Reads: lines, baskets, items, shelf_dates.
-- Makes: the lines as integers. An item may still occur twice in a basket.
--   Sorted, a slice of them can be read without passing over the rest.
SELECT b.basket_id, i.item_id,
  b.group_id,  -- if grouped
  l.value,     -- if valued
FROM $lines AS l
JOIN $baskets AS b ON b.basket = l.basket
  AND b.group_key IS NOT DISTINCT FROM l.group_key  -- if grouped
JOIN $items AS i ON i.item = l.item
LEFT JOIN $shelf_dates AS a ON a.item_id = i.item_id  -- if shelf_dates
WHERE b.granule IS NOT NULL                           -- if lifespan
  AND coalesce(b.granule >= a.first, true) AND coalesce(b.granule <= a.last, true)  -- if shelf_dates
ORDER BY b.basket_id  -- if sliced
