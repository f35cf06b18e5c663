-- Reads: items, and names that the user gave.
-- Makes: each name's item: the one with that value, or else those with that label.
WITH names AS (SELECT DISTINCT text AS name, $text_of_item AS item_text FROM (SELECT unnest([$names]) AS text))
SELECT n.name, coalesce(i.item_id, labelled.item_id) AS item_id
FROM names AS n
LEFT JOIN $items AS i ON i.item_text = n.item_text
LEFT JOIN $items AS labelled ON i.item_id IS NULL AND labelled.label = n.name
