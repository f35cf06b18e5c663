-- Reads: the wanted itemsets, their tallies in one cell.
-- Makes: them as found itemsets.
SELECT w.group_id, key, w.item_ids, t.count,
  t.weight,  -- if carried
FROM $wanted AS w
JOIN $tallies AS t USING (key)
