-- Reads: item_counts, lifespans.
-- Makes: the items as classes. The item that starts last leads, and of the rest the one that ends
--   first comes second: these two anchors fix the window of every itemset that starts with them.
SELECT c.*, c.key AS class_id,
  s.first AS priority,
  s.last AS closing,
  CAST(greatest(s.least_baskets, 1) AS DOUBLE) AS scale
FROM $item_counts AS c
JOIN $lifespans AS s USING (group_id, item_id)
WHERE s.is_eligible
