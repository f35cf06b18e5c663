-- Reads: leaders, basket_lists.
-- Makes: a row per basket and pair of its items. A pair of ranks a > b is the one number
--   a(a - 1)/2 + b: with few items, DuckDB counts these in an array instead of a hash table.
WITH paired AS (
  SELECT l.rank, l.local_id, unnest(b.ranks) AS partner
  FROM $leaders AS l
  JOIN $basket_lists AS b ON b.basket = l.basket
)
SELECT
  ((rank * (rank - 1)) >> 1) + partner AS pair,                   -- unless many_items
  ((CAST(rank AS BIGINT) * (rank - 1)) >> 1) + partner AS pair,   -- if many_items
  local_id * $slices + $slice AS local_id  -- if sliced
  local_id                                 -- unless sliced
FROM paired
WHERE partner < rank
