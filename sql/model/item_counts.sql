-- Reads: item_counts.
-- Makes: the stored count of every item, frequent or not.
SELECT
  s.valid_from, s.valid_to,  -- if lifespan
  group_id, item_id, c.count
FROM $item_counts AS c
JOIN $lifespans AS s USING (group_id, item_id)  -- if lifespan
