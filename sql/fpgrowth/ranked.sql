-- Reads: ranked, groups.
-- Makes: what the kernel knows of each item, in order: it counts ranks from 0.
SELECT
  r.item_id, r.code, r.group_id, g.code AS group_code,
  r.count, r.min_count, r.position, CAST(r.leads AS INTEGER) AS leads,
  r.weight, r.min_weight        -- if carried
  0 AS weight, 0 AS min_weight  -- unless carried
FROM $ranked AS r
JOIN $groups AS g USING (group_id)
ORDER BY r.rank
