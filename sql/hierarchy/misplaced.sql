-- Reads: the data's items, paths.
-- Makes: items that the hierarchy lists as ancestors, if its first column has none of them.
WITH ancestors AS (
  SELECT name, substring(name, strpos(name, '=') + 1) AS text
  FROM (SELECT unnest(ancestors) AS name FROM $paths)
)
SELECT DISTINCT name AS example
FROM ancestors
WHERE $text_of_item IN (SELECT item_text FROM $items)
  AND NOT EXISTS (SELECT 1 FROM $paths JOIN $items USING (item_text))
ORDER BY example
LIMIT 3
