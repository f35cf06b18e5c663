-- Reads: a slice of the occurrences, ranked.
-- Makes: each ranked item of each basket, once.
SELECT
  DISTINCT  -- if repeats
  o.weight,  -- if carried
  o.basket_id, r.rank
FROM $slice AS o
JOIN $ranked AS r ON r.item_id = o.item_id
  AND r.group_id = o.group_id  -- if grouped
