-- Reads: a time.
-- Makes: the start of its hour, day, week, month, quarter or year. Weeks start on Monday.
SELECT
  date_trunc($unit, $time)                -- if hourly
  CAST(date_trunc($unit, $time) AS DATE)  -- unless hourly
