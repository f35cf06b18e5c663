-- Reads: the tally of a log's lines.
-- Makes: their number.
SELECT CAST(coalesce(sum(row_count), 0) AS BIGINT) AS row_count FROM $tally
