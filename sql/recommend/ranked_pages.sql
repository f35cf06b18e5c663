-- Reads: complex_rules, the items view.
-- Makes: the three best partners of each item, the commonest item first.
SELECT r.*
FROM $complex_rules AS r
JOIN $items AS i USING (item)
WHERE r.rank <= 3
ORDER BY i.count DESC, r.item, r.rank
