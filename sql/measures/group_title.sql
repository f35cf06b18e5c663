-- Reads: group_names, groups.
-- Makes: the name of one group, or of the smallest, for a message.
SELECT n.title, g.baskets
FROM $group_names AS n
JOIN $groups AS g USING (group_id)
WHERE group_id = $group_id  -- if group_id
ORDER BY g.baskets, n.title
LIMIT 1
