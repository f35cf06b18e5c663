-- Reads: candidates, growing, the level that they came from.
-- Makes: the next level: the candidates that reach their class's least count.
WITH counted AS (
  SELECT parent, sibling, CAST(sum(bit_count(word)) AS BIGINT) AS count,
    CAST(sum(bit_count(word) * weight) AS BIGINT) AS weight,  -- if carried
  FROM $candidates
  GROUP BY parent, sibling
  HAVING sum(bit_count(word)) >= (SELECT min(min_count) FROM $growing)
)
SELECT
  l.group_id,
  xor(l.key, r.code) AS key,
  c.parent,
  c.sibling AS origin,
  l.class_id,
  r.item_id, r.code, r.position,
  list_append(l.item_ids, r.item_id) AS item_ids,
  c.count,
  c.weight,  -- if carried
  l.count AS parent_count
FROM counted AS c
JOIN $growing AS g ON g.key = c.parent
JOIN $level AS l ON l.key = c.parent
JOIN $level AS r ON r.key = c.sibling
ANTI JOIN $kin AS k ON k.item_id = l.item_id AND k.kin_id = r.item_id  -- if kin
WHERE c.count >= g.min_count
  AND c.weight >= g.min_weight  -- if carried
LIMIT $room  -- if room unless distributed
