-- Reads: growing, the words of the level before.
-- Makes: each growing itemset's bitmap: its parent's AND its sibling's.
SELECT g.key, g.parent, g.position, l.block, l.word & r.word AS word,
  l.weight,  -- if carried
FROM $growing AS g
JOIN $words AS l ON l.key = g.parent
JOIN $words AS r ON r.key = g.origin AND r.block = l.block
  AND r.weight = l.weight  -- if carried
WHERE (l.word & r.word) <> 0
