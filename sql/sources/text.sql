-- Reads: a column.
-- Makes: it as text.
SELECT CAST($column AS VARCHAR)
