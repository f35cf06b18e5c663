-- Reads: counted itemsets, items.
-- Makes: each key's items and labels, in order.
SELECT m.key, list_sort(list({'id': i.item_id, 'item': i.item, 'label': i.label})) AS named
FROM (SELECT key, unnest(item_ids) AS item_id FROM (SELECT DISTINCT key, item_ids FROM $counted)) AS m
JOIN $items AS i USING (item_id)
GROUP BY m.key
