-- Reads: basket_lists.
-- Makes: them with their entries in rank order.
SELECT list_sort(entries) AS entries FROM $basket_lists
