-- Reads: DuckDB's catalog.
-- Makes: the tables and views of one schema, with their comments.
SELECT view_name AS name, 'VIEW' AS kind, comment
FROM duckdb_views()
WHERE database_name = $catalog AND lower(schema_name) = lower($schema)
UNION ALL
SELECT table_name, 'TABLE', comment
FROM duckdb_tables()
WHERE database_name = $catalog AND lower(schema_name) = lower($schema)
