-- Reads: the tallies of rows that could not be used.
-- Makes: those that are not zero.
SELECT reason, CAST(row_count AS BIGINT) AS row_count FROM $skipped WHERE row_count > 0
