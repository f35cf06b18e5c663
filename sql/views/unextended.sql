-- Reads: the stored itemsets and items, the itemsets view.
-- Makes: the maximal itemsets, which have no frequent superset; or the closed ones, which have none
--   of the same count. Supersets of one more item are a lookup. Where a measure can skip a size,
--   the few itemsets that remain are then compared with each other.
WITH extended AS (
  SELECT xor(m.key, i.code) AS key, m.count
  FROM (SELECT key, count, unnest(items) AS item FROM $_itemsets WHERE size > 1) AS m
  JOIN $_items AS i ON i.item = m.item
), remaining AS (
  SELECT s.*
  FROM $_itemsets AS s
  ANTI JOIN extended AS e ON e.key = s.key
    AND e.count = s.count  -- if same_count
), contained AS (
  SELECT s.key
  FROM remaining AS s
  JOIN (SELECT *, unnest(items) AS item FROM remaining) AS larger
    ON larger.group_id = s.group_id AND larger.item = s.items[1] AND larger.size > s.size
    AND larger.count = s.count  -- if same_count
  WHERE list_has_all(larger.items, s.items)
)
SELECT *
FROM $itemsets
WHERE itemset_id IN (
  SELECT 'i' || hex(key) FROM remaining
  ANTI JOIN contained USING (key)  -- unless downward_closed
)
