-- Reads: items.
-- Makes: the stored items.
SELECT item_id, item, label, code
FROM $items
