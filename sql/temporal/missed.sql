-- Reads: the stored itemsets and groups.
-- Makes: how many itemsets would not reach the same support over all baskets.
SELECT count(*) AS itemsets
FROM $_itemsets AS s
JOIN $_groups AS g USING (group_id)
WHERE s.count / g.baskets < g.min_score
