-- Reads: items, listed numbers.
-- Makes: every item's number, or the default.
SELECT i.item_id, i.item_text, coalesce(n.number, $fallback) AS number
FROM $items AS i
LEFT JOIN $numbers AS n USING (item_text)
