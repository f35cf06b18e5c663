-- Reads: the stored itemsets, items and splits.
-- Makes: a row per itemset and choice of consequent, given by the XOR of its items' codes.
--   Text is made before the rows multiply: per itemset and per item, not per rule.
WITH members AS (
  SELECT group_id, key, prefix, size, count,
    generate_subscripts(items, 1) AS place,  -- if wide_consequents
    unnest(items) AS item
  FROM (SELECT *, 'r' || hex(key) || '-' AS prefix FROM $_itemsets WHERE size > 1)
)
SELECT
  i.code AS consequent_code, m.prefix || i.suffix AS rule_id,                     -- unless wide_consequents
  i.item AS item, i.label AS label,                                               -- unless wide_consequents
  bit_xor(i.code) AS consequent_code, m.prefix || hex(bit_xor(i.code)) AS rule_id,  -- if wide_consequents
  m.group_id AS group_id, m.key AS key, m.size AS size, m.count AS count
FROM members AS m
JOIN (SELECT *, hex(code) AS suffix FROM $_items) AS i ON i.item = m.item
JOIN $_splits AS p ON p.size = m.size AND p.place = m.place    -- if wide_consequents
GROUP BY p.mask, m.prefix, m.group_id, m.key, m.size, m.count  -- if wide_consequents
