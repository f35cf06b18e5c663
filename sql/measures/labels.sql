-- Reads: items.
-- Makes: the labels of a few, for a message.
SELECT label FROM $items WHERE item_id IN ($item_ids) ORDER BY item_id
