-- Reads: nothing.
-- Makes: the value of a column that is always empty, which compares with any type.
SELECT NULL
