-- Reads: a level, limits.
-- Makes: its itemsets that can take part in the next level: those that still have a sibling.
--   Among anchor pairs each has its own limit. One that misses it cannot grow, but is kept if an
--   earlier sibling that can grow asks for no more than its count.
WITH judged AS (
  SELECT n.group_id, n.key, n.parent, n.origin, n.position, n.count, n.parent_count, l.min_count,
    l.min_weight,                                   -- if carried
    n.item_ids[1] AS leader_id, n.item_id,          -- if anchoring
    n.count >= l.min_count AS grows
  FROM $level AS n
  JOIN $limits AS l USING (class_id)
  WHERE true
    AND n.count >= l.min_count                      -- unless anchoring
    AND n.weight >= l.min_weight                    -- if carried
  QUALIFY n.count >= min(CASE WHEN n.count >= l.min_count THEN l.min_count END)  -- if anchoring
    OVER (PARTITION BY n.parent ORDER BY n.position DESC)       -- if anchoring
)
SELECT * FROM judged
QUALIFY count(*) OVER (PARTITION BY parent) > 1
