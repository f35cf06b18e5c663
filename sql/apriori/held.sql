-- Reads: occurrences, ranked.
-- Makes: each ranked item of each basket, once, for one slice of the baskets.
SELECT
  DISTINCT  -- if repeats
  o.basket_id // $slices AS basket,
  r.rank
FROM $occurrences AS o
JOIN $ranked AS r ON r.item_id = o.item_id
WHERE o.basket_id % $slices = $slice  -- if sliced
