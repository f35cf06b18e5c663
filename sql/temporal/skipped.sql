-- Reads: lines, baskets, items, occurrences, the rows skipped so far.
-- Makes: those, and the rows that have no place in any lifespan.
WITH timeless AS (
  SELECT count(*) AS row_count
  FROM $lines AS l
  JOIN $baskets AS b ON b.basket = l.basket AND b.granule IS NULL
    AND b.group_key IS NOT DISTINCT FROM l.group_key  -- if grouped
  JOIN $items AS i ON i.item = l.item
)
SELECT reason, row_count FROM $skipped
UNION ALL
SELECT 'basket has no time', row_count FROM timeless
UNION ALL
SELECT 'sold outside its availability',
  (SELECT coalesce(sum(line_count), 0) FROM $items) - (SELECT count(*) FROM $occurrences) - row_count
FROM timeless
