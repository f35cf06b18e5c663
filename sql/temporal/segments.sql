-- Reads: baskets, granules, the wanted sides with their windows.
-- Makes: baskets in cells that no window cuts through; a cell goes by its first granule.
WITH marks AS (
  SELECT group_id, unnest([first, last + 1]) AS granule, true AS is_cut FROM $wanted
  UNION ALL
  SELECT group_id, granule, false FROM $granules
), segments AS (
  SELECT group_id, granule,
    max(CASE WHEN bool_or(is_cut) THEN granule END)
      OVER (PARTITION BY group_id ORDER BY granule) AS cell
  FROM marks
  GROUP BY group_id, granule
)
SELECT b.*, s.cell
FROM $baskets AS b
JOIN segments AS s USING (group_id, granule)
WHERE s.cell IS NOT NULL
