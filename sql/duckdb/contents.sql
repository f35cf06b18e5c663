-- Reads: DuckDB's catalog.
-- Makes: a row if a schema holds anything, or is the one that cannot be dropped.
SELECT 1 AS found
FROM (
  SELECT database_name, schema_name FROM duckdb_tables()
  UNION SELECT database_name, schema_name FROM duckdb_views()
  UNION SELECT database_name, schema_name FROM duckdb_functions()
  UNION SELECT database_name, schema_name FROM duckdb_sequences()
  UNION SELECT database_name, schema_name FROM duckdb_types()
  UNION SELECT $catalog, 'main'
)
WHERE database_name = $catalog AND lower(schema_name) = lower($schema)
