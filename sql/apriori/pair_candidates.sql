-- Reads: held.
-- Makes: a row per basket and pair of its items.
--   A pair of ranks a > b is the one number a(a - 1)/2 + b: with few items, DuckDB counts these in
--   an array instead of a hash table. A basket goes by its number among those that hold a: bitmaps
--   over these local numbers stay dense however rare a is. Baskets of different weights never
--   share a word, so a word's weight is its number of bits times one weight.
WITH leaders AS (
  SELECT
    basket_id,
    rank,
    (rank * (rank - 1)) >> 1 AS base,                  -- unless many_items
    (CAST(rank AS BIGINT) * (rank - 1)) >> 1 AS base,  -- if many_items
    weight,                                            -- if carried
    CAST($first_basket - 1 + row_number() OVER (
      PARTITION BY
        weight,                                        -- if carried
        rank
    ) AS INTEGER) AS local_id
  FROM $held
), baskets AS (
  SELECT basket_id, list(rank) AS ranks FROM $held GROUP BY basket_id
), paired AS (
  SELECT l.rank, l.base, l.local_id, unnest(b.ranks) AS partner,
    l.weight,  -- if carried
  FROM leaders AS l
  JOIN baskets AS b ON b.basket_id = l.basket_id
)
SELECT base + partner AS pair, local_id,
  weight,  -- if carried
FROM paired
WHERE partner < rank
