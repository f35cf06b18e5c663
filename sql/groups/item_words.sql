-- Reads: item_words, groups.
-- Makes: the stored bitmaps, with an empty word per item and group so that no group goes missing.
SELECT group_id, item_id, block, word FROM $item_words
UNION ALL
SELECT g.group_id, i.item_id, -1, 0
FROM $groups AS g
CROSS JOIN (SELECT DISTINCT item_id FROM $item_words) AS i
