-- Steps that fit any table.

-- name: everything
-- The same rows.
SELECT * FROM $source;

-- name: project
-- Some columns, or expressions over them.
SELECT $columns FROM $source;

-- name: union
-- The rows of several queries.
$queries;

-- name: value
-- A table of one value.
SELECT $value AS value;

-- name: count_rows
-- The number of rows.
SELECT count(*) AS row_count FROM $source;

-- name: same_key
-- A key that two rows share.
SELECT key AS example FROM $source GROUP BY key HAVING count(*) > 1 LIMIT 1;

-- name: text
-- A value as text.
CAST($column AS VARCHAR);

-- name: distinct
-- The distinct values of some columns.
SELECT DISTINCT $columns FROM $source;

-- name: in_order
-- The rows, sorted.
SELECT * FROM $source ORDER BY $columns;

-- name: bigint
-- For Spark: a whole number in 64 bits.
CAST($column AS BIGINT);
