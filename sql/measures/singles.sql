-- Reads: item_counts.
-- Makes: every item as a found itemset.
SELECT group_id, key, [item_id] AS item_ids, count,
  weight,  -- if carried
FROM $item_counts
