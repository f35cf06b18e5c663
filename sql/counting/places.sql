-- Reads: baskets in cells: periods, say, or one cell for all.
-- Makes: each basket's bit in a block of 63 baskets of one cell. A block goes by its first basket.
--   The shift keeps each sort small.
WITH numbered AS (
  SELECT basket_id, group_id, cell,
    weight,  -- if carried
    row_number() OVER (
      PARTITION BY
        weight,  -- if carried
        group_id, cell, basket_id >> 20
      ORDER BY basket_id
    ) - 1 AS place
  FROM $cells
)
SELECT *,
  CAST(place % 63 AS INTEGER) AS bit,
  min(basket_id) OVER (
    PARTITION BY
      weight,  -- if carried
      group_id, cell, basket_id >> 20, place // 63
  ) AS block
FROM numbered
