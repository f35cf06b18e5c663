-- Reads: held.
-- Makes: for each item, the baskets that hold it, numbered from 0. Bitmaps over these local
--   numbers stay dense however rare the item is.
SELECT basket, rank, CAST(row_number() OVER (PARTITION BY rank) - 1 AS INTEGER) AS local_id
FROM $held
