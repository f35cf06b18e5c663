-- Reads: ancestry.
-- Makes: items and ancestors together, as text, numbered anew.
SELECT
  CAST(row_number() OVER (ORDER BY text) AS INTEGER) AS item_id,
  text AS item, min(label) AS label, $code AS code, $text_of_item AS item_text,
  max(CASE WHEN is_leaf THEN leaf_id END) AS leaf_id
FROM $ancestry
GROUP BY text
