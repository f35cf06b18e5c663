-- Reads: shelf_dates, the new items.
-- Makes: the same intervals under the new ids. An ancestor's lifespan is always the observed one.
SELECT i.item_id, a.valid_from, a.valid_to, a.first, a.last
FROM $shelf_dates AS a
JOIN $items AS i ON i.leaf_id = a.item_id
