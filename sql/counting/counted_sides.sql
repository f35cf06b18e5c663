-- Reads: known_sides, tallies.
-- Makes: every side with its count; with lifespans, its count inside the whole itemset's window.
SELECT
  s.valid_from, s.valid_to, s.baskets,  -- if lifespan
  s.group_id, s.key, s.item_ids,
  CAST(coalesce(max(s.weight), sum(t.weight)) AS BIGINT) AS weight,  -- if carried
  CAST(coalesce(max(s.count), sum(t.count)) AS BIGINT) AS count
FROM $known_sides AS s
LEFT JOIN $tallies AS t ON t.key = s.key
  AND t.cell BETWEEN s.first AND s.last  -- if lifespan
GROUP BY ALL
