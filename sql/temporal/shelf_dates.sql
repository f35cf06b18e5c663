-- Reads: availability, items.
-- Makes: the intervals of the items that the data has.
SELECT DISTINCT i.item_id, i.label, a.valid_from, a.valid_to, a.first, a.last
FROM $availability AS a
JOIN $items AS i USING (item_text)
