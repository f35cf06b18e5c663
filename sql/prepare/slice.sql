-- Reads: occurrences.
-- Makes: those of one range of baskets. Steps that cannot spill to disk take a slice at a time.
SELECT * FROM $occurrences WHERE basket_id BETWEEN $first AND $last
