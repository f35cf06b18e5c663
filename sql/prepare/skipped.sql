-- Reads: lines, baskets, items.
-- Makes: how many rows could not be used, by reason.
SELECT 'no basket key' AS reason,
  (SELECT count(*) FROM $lines) - (SELECT coalesce(sum(line_count), 0) FROM $baskets) AS row_count
UNION ALL
SELECT 'no item',
  (SELECT coalesce(sum(line_count), 0) FROM $baskets)
  - (SELECT coalesce(sum(line_count), 0) FROM $items)
