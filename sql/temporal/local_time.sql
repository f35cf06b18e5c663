-- Reads: a date or time column.
-- Makes: it as a time without a zone. An infinite time is no time.
SELECT CASE WHEN isfinite($column) THEN
  timezone($time_zone, $column)  -- if zoned
  CAST($column AS TIMESTAMP)     -- unless zoned
END
