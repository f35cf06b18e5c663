-- Reads: a list column.
-- Makes: it as JSON text.
SELECT to_json($column)
