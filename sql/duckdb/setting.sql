-- Reads: DuckDB's settings.
-- Makes: one setting's value, or no row if this version lacks it.
SELECT value FROM duckdb_settings() WHERE name = $name
