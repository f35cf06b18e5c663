-- Reads: a text column of true and false.
-- Makes: the truth values.
SELECT TRY_CAST($column AS BOOLEAN)
