-- Reads: occurrences, baskets, granules, shelf_dates.
-- Makes: each item's first and last granule, and running totals of baskets up to them, so that
--   the baskets in any intersection of lifespans are one subtraction away. `least_baskets` are
--   those of the shortest window that starts with the item and is long enough.
WITH data AS (
  SELECT group_id, min(granule) AS first, max(granule) AS last,
    min(time) AS valid_from, max(time) AS valid_to, max(granule) - min(granule) + 1 AS span
  FROM $granules
  GROUP BY group_id
), seen AS (
  SELECT b.group_id, o.item_id, min(b.granule) AS first, max(b.granule) AS last
  FROM $occurrences AS o
  JOIN $baskets AS b ON b.basket_id = o.basket_id
  GROUP BY b.group_id, o.item_id
), observed AS (
  SELECT s.*, f.time AS valid_from, l.time AS valid_to
  FROM seen AS s
  JOIN $granules AS f ON f.group_id = s.group_id AND f.granule = s.first
  JOIN $granules AS l ON l.group_id = s.group_id AND l.granule = s.last
), spans AS (
  SELECT o.group_id, o.item_id,
    greatest($min_granules, $granules_of_share) AS min_duration,
    o.first, o.last, o.valid_from, o.valid_to  -- unless shelf_dates
    if(a.item_id IS NULL, o.first, coalesce(a.first, d.first)) AS first,                      -- if shelf_dates
    if(a.item_id IS NULL, o.last, coalesce(a.last, d.last)) AS last,                          -- if shelf_dates
    if(a.item_id IS NULL, o.valid_from, coalesce(a.valid_from, d.valid_from)) AS valid_from,  -- if shelf_dates
    if(a.item_id IS NULL, o.valid_to, coalesce(a.valid_to, d.valid_to)) AS valid_to           -- if shelf_dates
  FROM observed AS o
  JOIN data AS d ON d.group_id = o.group_id
  LEFT JOIN $shelf_dates AS a ON a.item_id = o.item_id  -- if shelf_dates
), marks AS (
  SELECT group_id, granule, baskets FROM $granules
  UNION ALL
  SELECT group_id, unnest([first - 1, last, first + min_duration - 1]) AS granule, 0 FROM spans
), totals AS (
  SELECT group_id, granule,
    CAST(sum(sum(baskets)) OVER (PARTITION BY group_id ORDER BY granule) AS BIGINT) AS baskets
  FROM marks
  GROUP BY group_id, granule
)
SELECT s.*,
  earlier.baskets AS baskets_before,
  through.baskets AS baskets_through,
  shortest.baskets - earlier.baskets AS least_baskets,
  s.last - s.first + 1 >= s.min_duration
    AND s.last >= (SELECT granule FROM $obsolete_before)  -- if obsolete_before
    AS is_eligible
FROM spans AS s
JOIN totals AS earlier ON earlier.group_id = s.group_id AND earlier.granule = s.first - 1
JOIN totals AS through ON through.group_id = s.group_id AND through.granule = s.last
JOIN totals AS shortest
  ON shortest.group_id = s.group_id AND shortest.granule = s.first + s.min_duration - 1
