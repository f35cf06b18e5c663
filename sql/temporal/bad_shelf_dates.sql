-- Reads: shelf_dates.
-- Makes: examples of items with several intervals, or with one that ends before it starts.
SELECT label AS example
FROM $shelf_dates
GROUP BY item_id, label
HAVING count(*) > 1 OR bool_or(first > last)
ORDER BY item_id
LIMIT 3
