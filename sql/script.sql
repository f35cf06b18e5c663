-- What a compiled script does in place of Python.

-- name: pin
-- Gives a setting its default while the script runs.
SET VARIABLE sqlminer_$name = current_setting($setting); SET SESSION $name = $value;

-- name: divides_wholly
-- DuckDB 1 applies integer_division as it parses, and a client may parse the whole script first.
SELECT 'integer_division' AS example WHERE 1 / 2 = 0;

-- name: unpin
-- Gives a pinned setting back its value.
SET SESSION $name = getvariable($variable); RESET VARIABLE sqlminer_$name;

-- name: stand_in
-- An empty table with the columns that lines, or one of the user's other tables, can have.
SELECT
  '' AS basket, '' AS item, '' AS label, '' AS customer, TIMESTAMP '2000-01-01' AS moment, 1e0 AS weight,
  0e0 AS value, '' AS item_text, '' AS fact1, '' AS fact2,
  $group_key AS group_key
WHERE false;

-- name: catalog_stand_in
-- An empty table in place of a catalog, whose own columns a script does not know.
SELECT '' AS item_text, '' AS "across" WHERE false;

-- name: csv
-- The rows of CSV files with a header. Keys and items stay text, and no date format is guessed.
SELECT * FROM read_csv(
  [$files], header = true, hive_partitioning = false,
  types = $types, sample_size = -1,                                    -- if $types
  auto_type_candidates = ['BOOLEAN', 'BIGINT', 'DOUBLE', 'VARCHAR'],   -- if $types
  all_varchar = true,                                                  -- unless $types
  union_by_name = true
);

-- name: by_position
-- A table whose first columns go by their places. Any others keep their names.
SELECT * FROM $source AS listed($names);

-- name: later_facts
-- The columns, past the first few, that are named as weights or supports are.
SELECT name AS example
FROM (SELECT unnest(json_keys(to_json(listed))[$first + 1:]) AS name FROM (SELECT * FROM $source LIMIT 1) AS listed)
WHERE regexp_matches(lower(name), 'weight|support');

-- name: clean_macro
-- A script cannot know its source's types, so it has macros that take any. This one trims text.
CREATE OR REPLACE TEMP MACRO sqlminer_cell (t VARCHAR) AS $cleaned, (t) AS t;

-- name: moment_macro
-- A macro that reads a time of any type.
CREATE OR REPLACE TEMP MACRO sqlminer_moment
  (t TIMESTAMP) AS $plain,
  (t DATE) AS $plain,
  (t TIMESTAMPTZ) AS $zoned,
  (t BIGINT) AS t,  -- if $whole_numbers
  (t VARCHAR) AS CASE
    WHEN $filled IS NULL THEN NULL
    WHEN $written IS NOT NULL AND ($has_format OR regexp_matches(t, '^ *\d{4}')) THEN $written
    ELSE error('Cannot read the time ' || t || '. Compile with --date-format.')
  END;

-- name: time_macro
-- A macro that cuts or numbers a time, be it a date or a whole number.
CREATE OR REPLACE TEMP MACRO $name (t TIMESTAMP) AS $of_time, (t BIGINT) AS $of_number;

-- name: clean
-- A cell of any type, trimmed if it is text.
sqlminer_cell($column);

-- name: moment
-- A cell of any type as a time.
sqlminer_moment($column);

-- name: cut
-- A time cut to the run's granularity.
sqlminer_cut($time);

-- name: granule
-- The number of a time's granule.
sqlminer_granule($time);

-- name: month
-- A number for a time's calendar month.
sqlminer_month($time);

-- name: instant
-- A time as a number.
sqlminer_instant($time);

-- name: within
-- The span of --within in the unit of a time's number.
sqlminer_within($time);

-- name: last
-- The span of --last in the unit of a time's number.
sqlminer_last($time);

-- name: fail
-- An error, if there are any examples of a problem. It aborts the script's transaction.
SELECT error(replace($problem, '{examples}', string_agg(CAST(example AS VARCHAR), ', '))) AS failed
FROM $examples
HAVING count(*) > 0;

-- name: over_budget
-- A row if the levels so far pass the limit.
SELECT 'too many' AS example WHERE list_sum([$counts]) > $most;

-- name: current_database
-- The name of the connection's default database.
current_database();

-- name: not_ours
-- The objects in the model's schema that have one of its names but are not the model's.
SELECT name AS example
FROM $objects
WHERE lower(name) IN ($names) AND NOT ends_with(coalesce(comment, ''), $mark);

-- name: incomplete
-- A row unless every object of the model is there.
SELECT count(*) AS example
FROM $objects
WHERE lower(kind || ' ' || name) IN ($expected) AND ends_with(comment, $mark)
HAVING count(*) <> len([$expected]);
