-- Reads: the stored itemsets and groups.
-- Makes: a row per frequent itemset.
SELECT
  $by,  -- if grouped
  'i' || hex(s.key) AS itemset_id,
  s.items AS items,
  s.itemset AS itemset,                       -- if labelled
  array_to_string(s.items, ', ') AS itemset,  -- unless labelled
  CAST(s.size AS BIGINT) AS size,
  s.count AS count,
  n.baskets AS baskets, s.count / n.baskets AS support,  -- unless lifespan
  s.baskets AS baskets, s.count / s.baskets AS support,  -- if lifespan
  s.valid_from AS valid_from, s.valid_to AS valid_to,    -- if lifespan
  s.weighted_support AS weighted_support,                -- if weighted
FROM $_itemsets AS s
JOIN $_groups AS n ON n.group_id = s.group_id
JOIN $_group_names AS g ON g.group_id = s.group_id  -- if grouped
