-- Hierarchies: each basket gains its items' ancestors, and no itemset holds an item with its own.

-- name: misplaced
-- Items that the hierarchy lists as ancestors, if its first column has none of them.
WITH ancestors AS (
  SELECT name, substring(name, strpos(name, '=') + 1) AS text
  FROM (SELECT unnest(ancestors) AS name FROM $paths)
)
SELECT DISTINCT name AS example
FROM ancestors
WHERE text_of(text) IN (SELECT item_text FROM $items)
  AND NOT EXISTS (SELECT 1 FROM $paths JOIN $items USING (item_text))
ORDER BY example
LIMIT 3;

-- name: ancestry
-- A row per item and name that it brings to a basket: its own, and its ancestors'.
SELECT item_id AS leaf_id, CAST(item AS VARCHAR) AS text, label, true AS is_leaf FROM $items
UNION
SELECT item_id, text, text, false
FROM (SELECT i.item_id, unnest(p.ancestors) AS text FROM $items AS i JOIN $paths AS p USING (item_text));

-- name: orphans
-- How many of the data's items have no ancestor, and one of them.
SELECT count(*) AS items, min(text) AS example
FROM (SELECT min(text) AS text FROM $ancestry GROUP BY leaf_id HAVING count(*) = 1);

-- name: items
-- Items and ancestors together, as text, numbered anew.
SELECT
  CAST(row_number() OVER (ORDER BY text) AS INTEGER) AS item_id,
  text AS item, min(label) AS label, code_of(text) AS code, text_of(text) AS item_text,
  max(CASE WHEN is_leaf THEN leaf_id END) AS leaf_id
FROM $ancestry
GROUP BY text;

-- name: clashes
-- The pairs, both ways round, of which one is an ancestor of the other.
WITH related AS (
  SELECT leaf.text AS a, above.text AS b
  FROM $ancestry AS leaf
  JOIN $ancestry AS above ON above.leaf_id = leaf.leaf_id AND leaf.is_leaf AND NOT above.is_leaf
  UNION
  SELECT a, unnest(ancestors)
  FROM (SELECT unnest(ancestors) AS a, ancestors FROM (SELECT DISTINCT ancestors FROM $paths))
), numbered AS (
  SELECT x.item_id AS a, y.item_id AS b
  FROM related AS r
  JOIN $items AS x ON x.item = r.a
  JOIN $items AS y ON y.item = r.b
  WHERE r.a <> r.b
)
SELECT a AS item_id, b AS clash_id FROM numbered
UNION
SELECT b, a FROM numbered;

-- name: occurrences
-- The baskets with their items' ancestors added.
SELECT
  o.group_id,  -- if grouped
  o.value,     -- if valued
  o.basket_id, i.item_id
FROM $occurrences AS o
JOIN $ancestry AS a ON a.leaf_id = o.item_id
JOIN $items AS i ON i.item = a.text
ORDER BY o.basket_id  -- if $sliced
;

-- name: shelf_dates
-- The shelf dates under the items' new ids. An ancestor's lifespan is always the observed one.
SELECT i.item_id, a.valid_from, a.valid_to, a.first, a.last
FROM $shelf_dates AS a
JOIN $items AS i ON i.leaf_id = a.item_id;

-- name: ancestors
-- Each item with itself and its ancestors, so that a new basket can be widened the same way.
SELECT leaf.item_id, above.item_id AS ancestor_id
FROM $ancestry AS a
JOIN $items AS leaf ON leaf.leaf_id = a.leaf_id
JOIN $items AS above ON above.item = a.text
UNION
SELECT item_id, item_id FROM $items;
