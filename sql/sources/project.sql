-- Reads: any table.
-- Makes: some of its columns, or expressions over them.
SELECT $columns FROM $source
