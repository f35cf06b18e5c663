-- DuckDB's own statements: its settings, its catalog and its files.

-- name: setting
-- One setting's value.
coalesce(CAST(current_setting($name) AS VARCHAR), '');

-- name: settings
-- Several.
SELECT $values;

-- name: set
-- Changes a setting, of the database or of this connection alone.
SET
  SESSION  -- if $session
  $name = $value;

-- name: reset
-- Gives a setting its default, or the database's value.
RESET
  SESSION  -- if $session
  $name;

-- name: transaction
-- The id of the current transaction.
SELECT txid_current() AS id;

-- name: attach
-- Makes a database file available.
ATTACH $file AS $name
  (TYPE duckdb, READ_ONLY)   -- if $read_only
  (TYPE duckdb, READ_WRITE)  -- unless $read_only
;

-- name: detach
-- Makes it unavailable again.
DETACH $name;

-- name: use
-- Says where names resolve.
USE $schema;

-- name: in_use
-- Where that is now.
SELECT current_database() AS catalog, current_schema() AS "schema";

-- name: databases
-- Each attached database's file and mode.
SELECT database_name AS name, path, readonly, database_name = current_database() AS is_current
FROM duckdb_databases();

-- name: tables
-- The tables and views that a user might mean.
SELECT CASE WHEN table_schema = 'main' THEN '' ELSE table_schema || '.' END || table_name AS name
FROM information_schema.tables
WHERE table_catalog IN (current_database(), 'temp')
  AND NOT starts_with(table_name, '_') AND NOT starts_with(table_name, 'sqlminer_')
ORDER BY table_schema <> 'main', name;

-- name: definitions
-- The SQL behind each of the user's views and macros.
SELECT view_name AS name, sql FROM duckdb_views() WHERE NOT internal AND sql <> ''
UNION ALL
SELECT function_name, macro_definition FROM duckdb_functions() WHERE NOT internal AND macro_definition <> '';

-- name: schemas_with
-- The schemas that hold a table of ours of this name.
SELECT database_name AS catalog, schema_name AS "schema"
FROM duckdb_tables()
WHERE table_name = $name AND ends_with(comment, $mark)
ORDER BY 1, 2;

-- name: objects
-- The tables and views of one schema, with their comments.
SELECT view_name AS name, 'VIEW' AS kind, comment
FROM duckdb_views()
WHERE database_name = $catalog AND lower(schema_name) = lower($schema)
UNION ALL
SELECT table_name, 'TABLE', comment
FROM duckdb_tables()
WHERE database_name = $catalog AND lower(schema_name) = lower($schema);

-- name: columns
-- Their columns.
SELECT table_name AS "table", column_name AS name
FROM duckdb_columns()
WHERE database_name = $catalog AND lower(schema_name) = lower($schema)
ORDER BY table_name, column_index;

-- name: contents
-- A row if a schema holds anything, or is the one that cannot be dropped.
SELECT 1 AS found
FROM (
  SELECT database_name, schema_name FROM duckdb_tables()
  UNION SELECT database_name, schema_name FROM duckdb_views()
  UNION SELECT database_name, schema_name FROM duckdb_functions()
  UNION SELECT database_name, schema_name FROM duckdb_sequences()
  UNION SELECT database_name, schema_name FROM duckdb_types()
  UNION SELECT $catalog, 'main'
)
WHERE database_name = $catalog AND lower(schema_name) = lower($schema);

-- name: create_schema
-- A schema for the model.
CREATE SCHEMA IF NOT EXISTS $name;

-- name: create
-- Stores a query as a table or a view.
CREATE $kind $name AS
$query;

-- name: comment
-- Describes an object or a column.
COMMENT ON $kind $name IS $text;

-- name: drop
-- Removes an object.
DROP $kind IF EXISTS $name;
