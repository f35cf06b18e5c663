-- Statements for PostgreSQL and SQLite, in their own words: reading a source, and taking an export.

-- name: read_only
-- No source can change anything, and all that is asked about it is of one moment.
SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;

-- name: plain_strings
-- A backslash in a literal is a backslash.
SET standard_conforming_strings = on;

-- name: utf8
-- The driver takes all text for UTF-8, whatever the database's encoding.
SET client_encoding = 'UTF8';

-- name: sqlite_read_only
-- No source can change anything, even where the file is open for writing.
PRAGMA query_only = true;

-- name: sqlite_begin
-- All that is asked about a source is of one moment.
BEGIN;

-- name: sqlite_lock
-- The first read waits for a writer, and takes the lock that later ones share.
SELECT count(*) FROM sqlite_master;

-- name: select
-- Some columns, or expressions over them.
SELECT $columns FROM $source AS source
LIMIT $most  -- if $most
;

-- name: no_rows
-- The columns alone.
SELECT * FROM $source AS source LIMIT 0;

-- name: types
-- One row, whatever the source has, so that types can be asked for.
SELECT $columns FROM (SELECT 1) AS one LEFT JOIN (SELECT $chosen FROM $source AS source LIMIT 0) AS source ON true;

-- name: type_of
-- A column's type. With an untyped NULL beside it, a domain gives way to the type beneath.
CAST(pg_typeof(coalesce(source.$column, NULL)) AS text);

-- name: loose
-- A row if a text column's collation lets different texts be equal.
SELECT 1 AS found
FROM (SELECT 1) AS one
LEFT JOIN (SELECT $column AS value FROM $source AS source LIMIT 0) AS source ON true
JOIN pg_collation AS c ON c.oid = to_regcollation(pg_collation_for(source.value))
WHERE NOT c.collisdeterministic;

-- name: sqlite_loose
-- A row if a column is NOCASE or RTRIM. A UNION compares by the collation of its first part.
SELECT 1 AS found
FROM (
  SELECT count(*) AS texts
  FROM (SELECT $column FROM $source AS source WHERE 0 UNION SELECT 'a' UNION SELECT 'A' UNION SELECT 'a ')
)
WHERE texts < 3;

-- name: two_spellings
-- Two different texts that are one value to the database, if a column has any.
SELECT min(spelling) AS one, max(spelling) AS other
FROM (
  SELECT value, CAST(value AS text) COLLATE $bytewise AS spelling
  FROM (
    SELECT unnest($column) AS value  -- if $listed
    SELECT $column AS value          -- unless $listed
    FROM $source AS source
  ) AS cells
) AS spellings
GROUP BY value
HAVING min(spelling) <> max(spelling)
LIMIT 1;

-- name: cast
-- A column as a type that the driver reads.
CAST($column AS $type);

-- name: finite
-- The driver cannot read an infinite time, so one that no data has stands for it.
CASE WHEN isfinite($column) THEN $column WHEN $column = 'infinity' THEN '200000-07-01'
  WHEN $column = '-infinity' THEN '4700-07-01 BC'
END;

-- name: sqlite_text
-- Any of SQLite's values as text, after a letter that tells text from numbers. A column may hold
-- values of several types, which no column in Arrow can.
CASE typeof($column)
  WHEN 'integer' THEN 'n' || $column
  WHEN 'real' THEN 'n' || CASE WHEN $column = CAST($column AS INTEGER) THEN CAST($column AS INTEGER) ELSE $column END
  WHEN 'text' THEN 't' || $column
  WHEN 'blob' THEN 't' || hex($column)
  ELSE ''
END;

-- name: take_turns
-- Two exports to one schema wait for each other.
SELECT CAST(pg_advisory_xact_lock(hashtext($schema)) AS text) AS locked;

-- name: has_schema
-- A row if the schema is there. To make one takes a right that its user may lack.
SELECT 1 AS found FROM pg_namespace WHERE nspname = $schema;

-- name: create_schema
-- A schema for the export.
CREATE SCHEMA $name;

-- name: existing
-- The columns of all that is in a schema, with each object's comment.
SELECT CAST(c.relname AS text) AS "table", coalesce(obj_description(c.oid, 'pg_class'), '') AS comment,
  c.relkind = 'r' AS is_table, CAST(a.attname AS text) AS name, format_type(a.atttypid, a.atttypmod) AS type,
  col_description(c.oid, a.attnum) AS about, a.attgenerated <> '' AS is_generated
FROM pg_class AS c
JOIN pg_namespace AS n ON n.oid = c.relnamespace
LEFT JOIN pg_attribute AS a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
WHERE n.nspname = $schema AND c.relkind NOT IN ('i', 'S');

-- name: keys
-- Each table's primary key, if it has one, and whether a publication would do without.
SELECT CAST(c.relname AS text) AS "table", CAST(k.conname AS text) AS name, c.relreplident <> 'd' AS has_identity,
  ARRAY(
    SELECT CAST(a.attname AS text) FROM pg_attribute AS a
    WHERE a.attrelid = c.oid AND a.attnum = ANY (k.conkey) ORDER BY array_position(k.conkey, a.attnum)
  ) AS columns
FROM pg_class AS c
JOIN pg_namespace AS n ON n.oid = c.relnamespace
LEFT JOIN pg_constraint AS k ON k.conrelid = c.oid AND k.contype = 'p'
WHERE n.nspname = $schema AND c.relkind = 'r';

-- name: misfit
-- In DuckDB: a row if some value of a key is repeated, missing, or too long for PostgreSQL's index.
SELECT 1 AS found
FROM $source
GROUP BY $key
HAVING count(*) > 1 OR list_bool_or([$missing]) OR strlen(concat($key)) > $most
LIMIT 1;

-- name: is_missing
-- Whether one of a key's columns has no value.
$column IS NULL;

-- name: cascading
-- The foreign keys that change their own table's rows when one in the schema is deleted.
SELECT CAST(k.conname AS text) AS name, CAST(c.relname AS text) AS "table", CAST(t.relname AS text) AS target,
  c.relnamespace = t.relnamespace AS is_inside
FROM pg_constraint AS k
JOIN pg_class AS c ON c.oid = k.conrelid
JOIN pg_class AS t ON t.oid = k.confrelid
JOIN pg_namespace AS n ON n.oid = t.relnamespace
WHERE n.nspname = $schema AND k.confdeltype IN ('c', 'n', 'd');

-- name: filled
-- A row if a column has any value.
SELECT 1 AS found FROM $name WHERE $column IS NOT NULL LIMIT 1;

-- name: lock
-- Before columns change, so that no reader is halfway through the tables. To wait in line would
-- hold up every later reader too.
LOCK TABLE $names NOWAIT;

-- name: create_table
-- A table that takes its columns next.
CREATE TABLE $name ();

-- name: empty
-- Unlike TRUNCATE or DROP, this leaves the old rows to those who are reading them, and keeps
-- their views and grants.
DELETE FROM $name;

-- name: add_column
-- A column that an earlier export lacked.
ALTER TABLE $name ADD COLUMN $column $type;

-- name: change_type
-- Gives a column of an emptied table another type.
ALTER TABLE $name ALTER COLUMN $column TYPE $type USING NULL;

-- name: add_key
-- After the first rows, when an index is quickest to make.
ALTER TABLE $name ADD PRIMARY KEY ($columns);

-- name: drop_key
-- A key that the new rows do not fit.
ALTER TABLE $name DROP CONSTRAINT $key;

-- name: allow_null
-- A column of a dropped key is still NOT NULL.
ALTER TABLE $name ALTER COLUMN $column DROP NOT NULL;

-- name: identify_by_row
-- A published table must say which row is deleted. Without a key, the whole row does.
ALTER TABLE $name REPLICA IDENTITY FULL;

-- name: restore_infinite
-- Puts infinite times in place of those that stood for them.
UPDATE $name SET $column = CAST(CASE WHEN $column > '2000-01-01' THEN 'infinity' ELSE '-infinity' END AS date)
WHERE $column > '199999-01-01' OR $column < '4600-01-01 BC';

-- name: comment
-- Describes a table or a column.
COMMENT ON $kind $name IS $text;

-- name: analyze
-- Statistics for the dashboard's queries.
ANALYZE $name;
