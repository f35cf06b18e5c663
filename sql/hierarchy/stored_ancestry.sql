-- Reads: ancestry, the new items.
-- Makes: each item with itself and its ancestors, so that a new basket can be widened the same way.
SELECT leaf.item_id, above.item_id AS ancestor_id
FROM $ancestry AS a
JOIN $items AS leaf ON leaf.leaf_id = a.leaf_id
JOIN $items AS above ON above.item = a.text
UNION
SELECT item_id, item_id FROM $items
