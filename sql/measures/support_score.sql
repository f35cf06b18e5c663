-- Reads: found itemsets, groups.
-- Makes: them with their support as the score.
SELECT f.*, f.count / g.baskets AS score
FROM $found AS f
JOIN $groups AS g USING (group_id)
