-- Reads: item_counts.
-- Makes: the stored count of every item, frequent or not.
SELECT group_id, item_id, count FROM $item_counts
