-- Reads: sorted-out requests.
-- Makes: a row per page view. A gap longer than the time-out starts a new visit, and visits are
--   numbered in order of their start.
WITH gaps AS (
  SELECT visitor, microseconds, page,
    microseconds - lag(microseconds) OVER (PARTITION BY visitor ORDER BY microseconds) AS gap
  FROM $sorted_out
  WHERE reason IS NULL
), views AS (
  SELECT *, max(CASE WHEN gap IS NULL OR gap > $minutes * 60e6 THEN microseconds END)
    OVER (PARTITION BY visitor ORDER BY microseconds) AS started
  FROM gaps
)
SELECT
  dense_rank() OVER (ORDER BY started, visitor) AS visit,
  page,
  make_timestamp(microseconds) AS time                                   -- unless time_zone
  timezone($time_zone, timezone('UTC', make_timestamp(microseconds))) AS time  -- if time_zone
FROM views
