-- Reads: held.
-- Makes: for each item, the baskets that hold it, numbered from 0. Bitmaps over these local
--   numbers stay dense however rare the item is. A pair of ranks a > b is the one number
--   a(a - 1)/2 + b: with few items, DuckDB counts these in an array instead of a hash table.
SELECT
  basket,
  rank,
  (rank * (rank - 1)) >> 1 AS base,                  -- unless many_items
  (CAST(rank AS BIGINT) * (rank - 1)) >> 1 AS base,  -- if many_items
  CAST((row_number() OVER (PARTITION BY rank) - 1) * $slices + $slice AS INTEGER) AS local_id
FROM $held
WHERE rank > 1
