-- Reads: any table.
-- Makes: its number of rows, as a value.
SELECT (SELECT count(*) FROM $source)
