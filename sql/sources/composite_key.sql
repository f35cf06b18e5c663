-- Reads: the columns of a key.
-- Makes: one value, which is NULL if any part is.
SELECT CASE WHEN len(list_filter([$present], lambda part: part IS NULL)) = 0 THEN $key END
