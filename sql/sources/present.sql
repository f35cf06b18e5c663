-- Reads: one column of a key.
-- Makes: 1 if it has a value, else NULL.
SELECT CASE WHEN $column IS NOT NULL THEN 1 END
