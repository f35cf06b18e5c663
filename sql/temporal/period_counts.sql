-- Reads: tallies.
-- Makes: the stored count of each wanted itemset in each period in which it occurs.
SELECT key, cell AS period, count FROM $tallies
