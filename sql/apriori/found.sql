-- Reads: levels.
-- Makes: their itemsets, in the form that both engines hand over.
SELECT group_id, key, list_sort(item_ids) AS item_ids, count,
  weight,  -- if carried
FROM $level
