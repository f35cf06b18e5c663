-- Reads: DuckDB's catalog.
-- Makes: one database's file and mode.
SELECT path, readonly FROM duckdb_databases() WHERE database_name = $catalog
