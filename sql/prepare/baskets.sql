-- Reads: lines, group_names.
-- Makes: a row per basket, whether or not it has an item. Its time is its earliest row's.
WITH baskets AS (
  SELECT basket, count(*) AS line_count,
    group_key,              -- if grouped
    min(moment) AS moment,  -- if timed
    sum(value) AS value,    -- if valued
    min(weight) AS lightest, max(weight) AS heaviest, count(weight) AS weighed_lines,  -- if basket_weighted
  FROM $lines
  WHERE basket IS NOT NULL
  GROUP BY ALL
)
SELECT b.*,
  $cut_time AS time, $granule AS granule,  -- if lifespan
  g.group_id,                              -- if grouped
  1 AS group_id,                           -- unless grouped
  CAST(row_number() OVER () AS INTEGER) AS basket_id  -- unless distributed
  row_number() OVER () AS basket_id                   -- if distributed
FROM baskets AS b
JOIN $group_names AS g ON g.group_key IS NOT DISTINCT FROM b.group_key  -- if grouped
