-- Spark's own statements.

-- name: create_schema
-- A schema for a run, or for the model's views.
CREATE SCHEMA IF NOT EXISTS $name;

-- name: create
-- Stores a query as a table or a view.
CREATE $kind $name AS
$query;

-- name: column
-- A column of the next step.
$name
  COMMENT $text  -- if $text
;

-- name: point
-- Makes or switches one of the model's views. Spark takes comments only here.
CREATE OR REPLACE VIEW $name ($columns) COMMENT $text AS SELECT * FROM $source;

-- name: drop
-- Removes a table or view.
DROP $kind IF EXISTS $name;

-- name: drop_schema
-- Removes a run's schema, with all that is in it.
DROP SCHEMA IF EXISTS $name CASCADE;
