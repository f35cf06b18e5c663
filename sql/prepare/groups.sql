-- Reads: baskets.
-- Makes: a row per set of baskets that is mined on its own, with its size.
SELECT 1 AS group_id, CAST(0 AS BIGINT) AS code,
  count(*) - count(moment) AS baskets_without_time,  -- if timed
  count(granule) AS baskets  -- if lifespan
  count(*) AS baskets        -- unless lifespan
FROM $baskets
