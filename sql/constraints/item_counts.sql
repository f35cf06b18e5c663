-- Reads: item_counts, the excluded items.
-- Makes: the others.
SELECT * FROM $item_counts ANTI JOIN $excluded_items USING (item_id)
