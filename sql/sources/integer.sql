-- Reads: a text column of whole numbers.
-- Makes: the numbers; marks such as NA are NULL.
SELECT TRY_CAST($column AS BIGINT)
