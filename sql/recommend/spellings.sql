-- Reads: lines, the stored items.
-- Makes: each distinct value in the baskets with the item that it is, or is the label of, if any.
WITH given AS (
  SELECT item, $text_of_value AS text FROM (SELECT DISTINCT item FROM $lines WHERE item IS NOT NULL)
)
SELECT g.item, g.text, coalesce(min(i.item_id), min(labelled.item_id)) AS item_id
FROM given AS g
LEFT JOIN (SELECT item_id, $text_of_value AS text FROM $_items) AS i ON i.text = g.text
LEFT JOIN $_items AS labelled ON labelled.label = g.text
GROUP BY g.item, g.text
