-- Reads: found itemsets, groups.
-- Makes: them with their weighted support: their baskets' share of all the weight.
SELECT f.*, f.weight / nullif(g.weight, 0) AS score
FROM $found AS f
JOIN $groups AS g USING (group_id)
