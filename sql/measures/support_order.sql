-- Reads: item_counts.
-- Makes: the items as classes, for plain support: any order, and one bound for all.
SELECT *, key AS class_id, 0 AS priority, 0 AS closing, CAST(baskets AS DOUBLE) AS scale
FROM $item_counts
