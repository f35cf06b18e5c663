-- Reads: the sizes of the levels so far.
-- Makes: a row if they pass the limit.
SELECT 'too many' AS example WHERE list_sum([$counts]) > $most
