-- Reads: lines.
-- Makes: a row per basket, whether or not it has an item. Its time is its earliest row's.
WITH baskets AS (
  SELECT basket, count(*) AS line_count,
    min(moment) AS moment,  -- if timed
    min(weight) AS lightest, max(weight) AS heaviest, count(weight) AS weighed_lines,  -- if basket_weighted
  FROM $lines
  WHERE basket IS NOT NULL
  GROUP BY basket
)
SELECT *,
  $cut_time AS time, $granule AS granule,  -- if lifespan
  1 AS group_id,
  CAST(row_number() OVER () AS INTEGER) AS basket_id
FROM baskets
