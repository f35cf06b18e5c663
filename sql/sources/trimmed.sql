-- Reads: a text column.
-- Makes: NULL if it is blank.
SELECT nullif(trim($column), '')
