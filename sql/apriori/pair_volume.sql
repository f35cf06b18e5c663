-- Reads: basket_lists.
-- Makes: how many pairs the baskets hold.
SELECT coalesce(sum(len(ranks) * (len(ranks) - 1) // 2), 0) AS pairs FROM $basket_lists
