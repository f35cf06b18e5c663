-- Reads: an option's value.
-- Makes: a table of it.
SELECT $value AS value
