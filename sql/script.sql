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
  '' AS basket, '' AS item, '' AS label, '' AS customer, TIMESTAMP '2000-01-01' AS moment, moment AS utc,
  1e0 AS weight, 0e0 AS value, '' AS item_text, '' AS fact1, '' AS fact2,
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

-- name: only_if(cell, applies)
-- A script cannot know its source's types. But DuckDB knows typeof() as it binds, and so a field that
-- is chosen by it. This is the cell, in its own type, if that applies; and otherwise NULL.
({'it': $cell, 'none': CAST(NULL AS VARCHAR)})[CASE WHEN $applies THEN 'it' ELSE 'none' END];

-- name: is_whole(cell)
-- Whether a cell's type is one of whole numbers.
regexp_full_match(typeof($cell), 'U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)');

-- name: is_local(cell)
-- Whether it is a date, or a time without a zone.
regexp_full_match(typeof($cell), 'DATE|TIMESTAMP(_M?N?S)?');

-- name: as_number
-- A cell, if it is a whole number.
CAST(only_if($column, is_whole($column)) AS BIGINT);

-- name: as_local
-- A cell, if it is a date or a time without a zone.
CAST(only_if($column, is_local($column)) AS TIMESTAMP);

-- name: as_zoned
-- A cell, if it is a time with a zone.
CAST(only_if($column, typeof($column) = 'TIMESTAMP WITH TIME ZONE') AS TIMESTAMPTZ);

-- name: as_text
-- A cell as text, if it is none of those.
CAST(only_if($column, NOT (is_whole($column) OR is_local($column) OR typeof($column) = 'TIMESTAMP WITH TIME ZONE')) AS VARCHAR);

-- name: either
-- One expression where a column has whole numbers, and another where it has dates.
({'number': $of_number, 'date': $of_date})[CASE WHEN is_whole($column) THEN 'number' ELSE 'date' END];

-- name: any_time
-- A time from whichever of those a cell is.
coalesce($local, $zoned, CASE
  WHEN $filled IS NULL THEN NULL
  WHEN $written IS NOT NULL AND ($has_format OR regexp_matches($text, '^ *\d{4}')) THEN $written
  ELSE error('Cannot read the time ' || $text || '. Make it a timestamp, or compile with --date-format.')
END);

-- name: not_a_date
-- An error for a whole number, where only a date will do.
CASE WHEN $number IS NULL THEN $number ELSE error('--period and --granularity need dates, not ' || $number || '.') END;

-- name: trimmed
-- A cell of any type, and in place of text that text as it is cleaned.
({'text': $cleaned, 'other': $column})[CASE WHEN typeof($column) = 'VARCHAR' THEN 'text' ELSE 'other' END];

-- name: bytewise
-- A cell of any type, which is compared as it would be without a session's default collation.
({'text': CAST($column AS VARCHAR) COLLATE "C", 'own': $column})[
  CASE WHEN typeof($column) = 'VARCHAR' AND current_setting('default_collation') <> '' THEN 'text' ELSE 'own' END
];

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

-- name: other_kind
-- The model's objects that are tables where the script would drop views, or the reverse.
SELECT name AS example
FROM $objects
WHERE lower(name) IN ($names) AND lower(kind || ' ' || name) NOT IN ($dropped);

-- name: incomplete
-- A row unless every object of the model is there.
SELECT count(*) AS example
FROM $objects
WHERE lower(kind || ' ' || name) IN ($expected) AND ends_with(comment, $mark)
HAVING count(*) <> len([$expected]);
