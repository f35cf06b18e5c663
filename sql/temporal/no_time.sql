-- Reads: nothing.
-- Makes: a missing time.
SELECT
  CAST(NULL AS BIGINT)     -- if counted_time
  CAST(NULL AS TIMESTAMP)  -- unless counted_time
