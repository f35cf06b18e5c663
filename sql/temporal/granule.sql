-- Reads: a time that is cut to the granularity.
-- Makes: its number. Consecutive hours, days, weeks or months have consecutive numbers.
SELECT
  $time  -- if counted_time
  CAST(CASE $granularity                                -- unless counted_time
    WHEN 'month' THEN year($time) * 12 + month($time)   -- unless counted_time
    ELSE floor(epoch(CAST($time AS TIMESTAMP)) / $seconds)  -- unless counted_time
  END AS BIGINT)                                        -- unless counted_time
