-- Reads: the data's items, paths.
-- Makes: a row per item and name that it brings to a basket: its own, and its ancestors'.
SELECT item_id AS leaf_id, CAST(item AS VARCHAR) AS text, label, true AS is_leaf FROM $items
UNION
SELECT item_id, text, text, false
FROM (SELECT i.item_id, unnest(p.ancestors) AS text FROM $items AS i JOIN $paths AS p USING (item_text))
