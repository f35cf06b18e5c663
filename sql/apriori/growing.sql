-- Reads: a level, limits.
-- Makes: its itemsets that can take part in the next level: those that still have a sibling.
SELECT n.group_id, n.key, n.parent, n.origin, n.position, n.count, n.parent_count, l.min_count
FROM $level AS n
JOIN $limits AS l USING (class_id)
WHERE n.count >= l.min_count
QUALIFY count(*) OVER (PARTITION BY n.parent) > 1
