-- Reads: any table, view or query.
-- Makes: the same rows.
SELECT * FROM $source
