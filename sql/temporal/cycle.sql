-- Reads: a time.
-- Makes: its place in the day (0 to 23), the week (Monday is 1) or the year (1 to 12).
SELECT CAST(CASE $period
  WHEN 'hour-of-day' THEN hour($time)
  WHEN 'weekday' THEN isodow($time)
  WHEN 'month-of-year' THEN month($time)
END AS BIGINT)
