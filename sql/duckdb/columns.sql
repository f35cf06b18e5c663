-- Reads: DuckDB's catalog.
-- Makes: the columns of one schema's tables and views.
SELECT table_name AS "table", column_name AS name
FROM duckdb_columns()
WHERE database_name = $catalog AND lower(schema_name) = lower($schema)
ORDER BY table_name, column_index
