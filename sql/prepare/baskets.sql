-- Reads: lines.
-- Makes: a row per basket, whether or not it has an item.
SELECT
  basket,
  CAST(row_number() OVER () AS INTEGER) AS basket_id,
  1 AS group_id,
  count(*) AS line_count
FROM $lines
WHERE basket IS NOT NULL
GROUP BY basket
