-- Reads: sorted_lists.
-- Makes: how many pairs all baskets hold.
SELECT coalesce(sum(len(entries) * (len(entries) - 1) // 2), 0) AS pairs FROM $sorted_lists
