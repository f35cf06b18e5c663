-- Reads: a level, items, groups.
-- Makes: items that go wherever one parent goes, for a message.
SELECT i.label, n.count, n.group_id
FROM $level AS n
JOIN $items AS i USING (item_id)
WHERE n.parent = $parent AND n.count = n.parent_count
ORDER BY i.item_id
LIMIT 3
