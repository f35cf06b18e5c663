-- Reads: baskets.
-- Makes: a row per set of baskets that is mined on its own, with its size, and the weight that
--   makes a weighted support of 1.
SELECT
  group_id, g.code,                          -- if grouped
  1 AS group_id, CAST(0 AS BIGINT) AS code,  -- unless grouped
  count(*) - count(moment) AS baskets_without_time,  -- if timed
  CASE WHEN $sums_item_weights THEN count(*) * max(unit) ELSE sum(weight) END AS weight,  -- if carried
  count(granule) AS baskets  -- if lifespan
  count(*) AS baskets        -- unless lifespan
FROM $baskets
JOIN $group_names AS g USING (group_id)  -- if grouped
GROUP BY group_id, g.code                -- if grouped
