-- Reads: a column.
-- Makes: its values as items, named after the column.
SELECT $name || '=' || nullif(trim(CAST($column AS VARCHAR)), '')
