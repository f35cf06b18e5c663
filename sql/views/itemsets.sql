-- Reads: the stored itemsets and groups.
-- Makes: a row per frequent itemset.
SELECT
  'i' || hex(s.key) AS itemset_id,
  s.items AS items,
  s.itemset AS itemset,                        -- if labelled
  array_to_string(s.items, ', ') AS itemset,   -- unless labelled
  CAST(s.size AS BIGINT) AS size,
  s.count AS count,
  g.baskets AS baskets,
  s.count / g.baskets AS support
FROM $_itemsets AS s
JOIN $_groups AS g ON g.group_id = s.group_id
