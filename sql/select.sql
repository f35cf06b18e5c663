-- A run as a single SELECT, and such a SELECT as a table macro.

-- name: query
-- Some steps, and the rows of the last.
WITH $steps
$rows;

-- name: guarded
-- A table's rows, which no step gets until a guard has found no fault.
SELECT * FROM $rows WHERE (SELECT count(failed) FROM $guard) = 0;

-- name: up_to
-- The rows for one level of the search, unless the caller stops before it. No memory holds as many
-- as the limit, but the planner, which has no statistics here, would otherwise expect far more.
SELECT * FROM $rows WHERE $size <= $max_size LIMIT 1000000000000;

-- name: source
-- The columns that the caller names. Only this first step may call query_table(), since the steps
-- before it would hide the caller's tables of the same names.
SELECT $columns FROM (SELECT *, CAST(NULL AS VARCHAR) AS "no column" FROM query_table($source));

-- name: column
-- One of those columns, or NULL if an optional one is not named.
COLUMNS([coalesce(CAST($name AS VARCHAR), 'no column')])  -- if $optional
COLUMNS([CAST($name AS VARCHAR)])                         -- unless $optional
;

-- name: checked
-- An argument as a number. It may be left out, but not out of its range.
CASE WHEN $given IS NULL OR (CAST($given AS DOUBLE) BETWEEN $least AND $most
    AND CAST($given AS DOUBLE) % 1 = 0  -- if $whole
  ) THEN CAST($given AS DOUBLE)
  ELSE error($problem || ', not ' || CAST($given AS VARCHAR) || '.')
END;

-- name: bad_arguments
-- No row, but reading the arguments raises the error of any that is bad.
SELECT 'none' AS example WHERE list_sum([$arguments]) < 0;

-- name: threshold
-- A threshold as given; its default, if no threshold is; and otherwise one that holds nothing back.
coalesce($given, CASE WHEN coalesce($thresholds) IS NULL THEN $default ELSE $neutral END);

-- name: given_or
-- An argument, or its default.
coalesce($given, $default);

-- name: whole
-- An argument as a whole number.
CAST($given AS BIGINT);

-- name: unless_given
-- A share that holds unless an argument is given.
CASE WHEN $given IS NULL THEN $share ELSE 0e0 END;

-- name: if_given
-- A column that needs an argument.
CASE WHEN $given IS NOT NULL THEN $column END;

-- name: macros
-- The macros in one schema of the database in use, with their comments.
SELECT function_name AS name, comment
FROM duckdb_functions()
WHERE database_name = current_database() AND lower(schema_name) = lower($schema);

-- name: create_macro
-- Stores a query as a function.
CREATE OR REPLACE MACRO $name($parameters) AS TABLE
$query;
