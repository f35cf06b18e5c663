-- Reads: ancestry, paths, the new items.
-- Makes: the pairs, both ways round, of which one is an ancestor of the other.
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
SELECT a AS item_id, b AS kin_id FROM numbered
UNION
SELECT b, a FROM numbered
