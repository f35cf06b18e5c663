-- Reads: a numeric column.
-- Makes: it in floating point.
SELECT CAST($column AS DOUBLE)
