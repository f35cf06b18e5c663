-- Reads: held.
-- Makes: a row per basket and pair of its items.
--   A pair of ranks a > b is the one number a(a - 1)/2 + b: with few items, DuckDB counts these in
--   an array instead of a hash table.
--   A basket goes by its number among those that hold a: bitmaps over these local numbers stay
--   dense however rare a is. The numbering starts again in each range of baskets, so that no task
--   sees them all; and for each weight, so that a word's weight is its number of bits times one.
WITH numbered AS (
  SELECT *,
    $first_basket +             -- unless distributed
    ((basket_id >> 20) << 20) +  -- if distributed
    row_number() OVER (
      PARTITION BY
        basket_id >> 20,  -- if distributed
        weight,           -- if carried
        rank
    ) - 1 AS place
  FROM $held
), leaders AS (
  SELECT basket_id, rank,
    (rank * (rank - 1)) >> 1 AS base,                  -- unless many_items
    (CAST(rank AS BIGINT) * (rank - 1)) >> 1 AS base,  -- if many_items
    CAST(place AS INTEGER) AS local_id,                -- unless distributed
    place AS local_id,                                 -- if distributed
    weight,                                            -- if carried
  FROM numbered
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
