-- Reads: a column of rules, as r, and of the previous rules, as p.
-- Makes: whichever is there.
SELECT coalesce($now, $before)
