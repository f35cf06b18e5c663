-- Reads: item_needs.
-- Makes: the items as classes. The one that needs least leads, and sets the count for its class.
SELECT *, key AS class_id, -needs AS priority, 0 AS closing, CAST(needs AS DOUBLE) AS scale
FROM $item_needs
