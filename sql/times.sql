-- From a time to its granule and its period.

-- name: not_iso
-- Examples of text that is no ISO date or time.
SELECT $column AS example FROM $source
WHERE NOT regexp_full_match($column, '\d{4}-\d\d-\d\d([ T][\d:.]+)?')
LIMIT 3;

-- name: local
-- A date or time without a zone. An infinite time is no time.
CASE WHEN isfinite($column) THEN
  timezone($time_zone, $column)  -- if $time_zone
  CAST($column AS TIMESTAMP)     -- unless $time_zone
END;

-- name: missing
-- No time.
CAST(NULL AS BIGINT)     -- if $whole_numbers
CAST(NULL AS TIMESTAMP)  -- unless $whole_numbers
;

-- name: cut
-- The start of a time's hour, day, week, month, quarter or year. Weeks start on Monday.
date_trunc($unit, $time)                -- if $hourly
CAST(date_trunc($unit, $time) AS DATE)  -- unless $hourly
;

-- name: granule
-- The number of a cut time. Consecutive hours, days, weeks or months have consecutive numbers.
CAST(CASE $unit
  WHEN 'month' THEN year($time) * 12 + month($time)
  ELSE floor(epoch(CAST($time AS TIMESTAMP)) / $seconds)
END AS BIGINT);

-- name: month
-- A number for a time's calendar month, or 0.
coalesce(year($time) * 12 + month($time), 0);

-- name: microseconds
-- A local time as a number, in which every day has 24 hours.
epoch_us($time)                          -- unless $time_zone
epoch_us($time AT TIME ZONE $time_zone)  -- if $time_zone
;

-- name: cycle
-- A time's place in the day (0 to 23), the week (Monday is 1) or the year (1 to 12).
CAST(CASE $period
  WHEN 'hour-of-day' THEN hour($time)
  WHEN 'weekday' THEN isodow($time)
  WHEN 'month-of-year' THEN month($time)
END AS BIGINT);
