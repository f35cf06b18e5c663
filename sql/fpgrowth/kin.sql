-- Reads: kin, ranked.
-- Makes: the same pairs as ranks.
SELECT a.rank - 1 AS rank, b.rank - 1 AS kin
FROM $kin AS k
JOIN $ranked AS a ON a.item_id = k.item_id
JOIN $ranked AS b ON b.item_id = k.kin_id AND b.group_id = a.group_id
ORDER BY a.rank
