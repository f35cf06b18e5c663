-- Reads: the kernel's Arrow arrays.
-- Makes: its itemsets, in the form that both engines hand over.
SELECT group_id, key, item_ids, counts AS count,
  weight,  -- if carried
FROM $kernel_rows
