-- Reads: the stored itemsets, items and splits.
-- Makes: a row per itemset and choice of consequent, given by the XOR of its items' codes.
WITH members AS (
  SELECT group_id, key, size, count,
    generate_subscripts(items, 1) AS place,  -- if wide_consequents
    unnest(items) AS item
  FROM $_itemsets
  WHERE size > 1
)
SELECT m.group_id AS group_id, m.key AS key, m.size AS size, m.count AS count,
  i.code AS consequent_code           -- unless wide_consequents
  bit_xor(i.code) AS consequent_code  -- if wide_consequents
FROM members AS m
JOIN $_items AS i ON i.item = m.item
JOIN $_splits AS p ON p.size = m.size AND p.place = m.place  -- if wide_consequents
GROUP BY p.mask, m.group_id, m.key, m.size, m.count          -- if wide_consequents
