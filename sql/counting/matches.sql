-- Reads: members, item_words.
-- Makes: a bitmap of the baskets that hold each wanted itemset. Only blocks that have the rarest
--   item are looked at.
SELECT
  r.weight,  -- if carried
  m.key, m.group_id, r.cell, r.block,
  bit_and(w.word) AS word
FROM $members AS m
JOIN $item_words AS r ON r.group_id = m.group_id AND r.item_id = m.rarest
JOIN $item_words AS w ON w.block = r.block AND w.item_id = m.item_id AND (w.word & r.word) <> 0
GROUP BY ALL
HAVING count(*) = max(m.size) AND bit_and(w.word) <> 0
