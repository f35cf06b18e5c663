-- Reads: the stored groups.
-- Makes: in how many of them --top stopped above a tie.
SELECT count(*) AS tied FROM $_groups WHERE above_ties
