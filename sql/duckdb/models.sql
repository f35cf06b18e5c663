-- Reads: DuckDB's catalog.
-- Makes: the schemas that hold a model.
SELECT database_name AS catalog, schema_name AS "schema"
FROM duckdb_tables()
WHERE table_name = '_run' AND ends_with(comment, '(sqlminer)')
ORDER BY ALL
