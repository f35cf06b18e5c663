-- Reads: a level.
-- Makes: the itemsets that go wherever one parent goes, for a message.
SELECT item_id, count, group_id FROM $level WHERE parent = $parent AND count = parent_count LIMIT 3
