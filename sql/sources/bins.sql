-- Reads: a numeric column.
-- Makes: its quantile intervals. Equal values stay together, in the bin of their middle rank;
--   a column with few values keeps each.
WITH counted AS (
  SELECT value, count(*) AS n
  FROM (
    SELECT $number AS value FROM $source
    WHERE $where  -- if where
  )
  WHERE NOT isnan(value)
  GROUP BY value
), binned AS (
  SELECT value, CASE WHEN count(*) OVER () <= $bins THEN row_number() OVER (ORDER BY value)
    ELSE floor((sum(n) OVER (ORDER BY value) - n / 2) * $bins / sum(n) OVER ()) END AS bin
  FROM counted
)
SELECT min(value) AS low, max(value) AS high FROM binned GROUP BY bin ORDER BY bin
