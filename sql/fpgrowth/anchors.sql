-- Reads: the growing pairs, ranked.
-- Makes: each leader's second items, with the least count of the class that the two anchor.
SELECT a.rank - 1 AS rank, b.rank - 1 AS "second", g.min_count
FROM $growing AS g
JOIN $ranked AS a ON a.group_id = g.group_id AND a.item_id = g.leader_id
JOIN $ranked AS b ON b.group_id = g.group_id AND b.item_id = g.item_id
ORDER BY a.rank
