-- Reads: DuckDB's catalog.
-- Makes: the tables and views that a user might mean.
SELECT CASE WHEN table_schema = 'main' THEN '' ELSE table_schema || '.' END || table_name AS name
FROM information_schema.tables
WHERE table_catalog IN (current_database(), 'temp')
  AND NOT starts_with(table_name, '_') AND NOT starts_with(table_name, 'sqlminer_')
ORDER BY table_schema <> 'main', name
