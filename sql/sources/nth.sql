-- Reads: a line's cells.
-- Makes: one of them.
SELECT cells[$position]
