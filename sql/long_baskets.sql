-- The limit on a basket's size, for steps whose work grows with the square of it.

-- name: too_long
-- Examples of baskets that hold too many of the items to be paired, the longest first. Lines are
-- quicker to count than distinct items, so they are counted first.
WITH sizes AS (
  SELECT o.basket_id, count(DISTINCT o.item_id) AS size
  FROM $occurrences AS o
  SEMI JOIN $paired AS p ON p.item_id = o.item_id  -- if $paired
    AND p.group_id = o.group_id                    -- if $paired if grouped
  WHERE o.item_id > 0
    AND o.basket_id IN (SELECT basket_id FROM $occurrences GROUP BY basket_id HAVING count(*) > $most)
  GROUP BY o.basket_id
)
SELECT
  CAST(b.basket AS VARCHAR) AS example     -- if $baskets
  CAST(s.basket_id AS VARCHAR) AS example  -- unless $baskets
FROM sizes AS s
JOIN $baskets AS b ON b.basket_id = s.basket_id  -- if $baskets
WHERE s.size > $most
ORDER BY s.size DESC, example
LIMIT 3;
