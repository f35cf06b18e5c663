-- Reads: item_counts.
-- Makes: the items as classes that ask for no count: with basket weights, the weight is the bound.
SELECT *, key AS class_id, 0 AS priority, 0 AS closing, CAST(1 AS DOUBLE) AS scale
FROM $item_counts
