-- Reads: any table.
-- Makes: its number of rows.
SELECT count(*) AS row_count FROM $source
