-- Reads: occurrences, ranked.
-- Makes: each basket as a sorted list with an entry per ranked item. An entry holds the item's
--   rank and, in its low 36 bits, the basket's number among those that hold this item. Bitmaps
--   over these local numbers stay dense however rare the item is.
WITH held AS (
  SELECT
    DISTINCT  -- if repeats
    o.basket_id, r.rank
  FROM $occurrences AS o
  JOIN $ranked AS r ON r.item_id = o.item_id
  WHERE o.basket_id % $slices = $slice  -- if sliced
), numbered AS (
  SELECT *,
    (row_number() OVER (PARTITION BY rank) - 1) * $slices + $slice AS local_id
  FROM held
)
SELECT list(rank * 68719476736 + local_id) AS entries
FROM numbered
GROUP BY basket_id
HAVING count(*) > 1
