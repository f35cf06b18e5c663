-- Reads: the wanted itemsets, item_counts.
-- Makes: a row per itemset and item, with the itemset's size and its rarest item.
SELECT m.key, m.group_id, m.item_id,
  count(*) OVER (PARTITION BY m.key) AS size,
  arg_min(m.item_id, c.count) OVER (PARTITION BY m.key) AS rarest
FROM (SELECT DISTINCT key, group_id, item_id
      FROM (SELECT key, group_id, unnest(item_ids) AS item_id FROM $wanted)) AS m
JOIN $item_counts AS c USING (group_id, item_id)
