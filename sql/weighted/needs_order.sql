-- Reads: item_counts, item_needs.
-- Makes: the items as classes. The one that needs least leads, and sets the count for its class.
SELECT c.*, c.key AS class_id, -n.needs AS priority, 0 AS closing, CAST(n.needs AS DOUBLE) AS scale
FROM $item_counts AS c
JOIN $item_needs AS n USING (group_id, item_id)
