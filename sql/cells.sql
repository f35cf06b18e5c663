-- Numbers, truth values and times as people write them.

-- name: is_iso(text)
-- Whether text is a date or a time as databases write it, which needs no pattern to read.
CASE WHEN $text LIKE '____-__-__ __:__:__' OR $text LIKE '____-__-__'
  THEN TRY_CAST($text AS TIMESTAMP) IS NOT NULL ELSE false
END;

-- name: profile
-- Which types fit every value of a text column. A leading zero marks a code, not a number.
WITH cells AS (
  SELECT cell, upper(cell) IN ('NA', 'N/A', '#N/A', 'NULL', 'NAN') AS is_mark,
    regexp_full_match(cell, '[+-]?(0|[1-9][\d.,]*|0?[.,]\d+)([eE][+-]?\d+)?') AS is_number
  FROM (
    SELECT DISTINCT trim(cell) AS cell
    FROM (SELECT DISTINCT CASE WHEN is_iso($column) THEN '2000-01-01' ELSE $column END AS cell FROM $source)
  )
  WHERE cell <> ''
)
SELECT
  count(*) AS filled,
  (SELECT count(*) FROM cells WHERE is_mark) AS marked,
  bool_and(regexp_full_match(cell, '[+-]?(0|[1-9]\d{0,17})')) AS "integer",
  bool_and(regexp_full_match(cell,
    '[+-]?((0|[1-9]\d{0,17}|[1-9]\d{0,2}([, ''\x{a0}\x{202f}]\d{3})+)(\.\d*)?|\.\d+)([eE][+-]?\d+)?'
  )) AS point,
  bool_and(regexp_full_match(cell,
    '[+-]?((0|[1-9]\d{0,17}|[1-9]\d{0,2}([. ''\x{a0}\x{202f}]\d{3})+)(,\d*)?|,\d+)([eE][+-]?\d+)?'
  )) AS comma,
  count(*) FILTER (WHERE is_number) AS numbers,
  min(cell) FILTER (WHERE NOT is_number) AS not_a_number,
  bool_or(contains(cell, ',')) AS has_comma,
  min(cell) FILTER (WHERE regexp_matches(cell, '[.,]')) AS example,
  bool_and(lower(cell) IN ('true', 'false')) AS "boolean",
  bool_and(regexp_matches(cell,
    '^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d|\d{4})|\d\d?[- ][A-Za-z]{3,9}[- ]\d{2,4}|[A-Za-z]{3,9} \d\d?, \d{4})([ T,]|$)'
  )) AS dated
FROM cells
WHERE NOT is_mark;

-- name: filled
-- How many cells of a column have a value.
SELECT count($column) AS cells FROM $source;

-- name: null
-- The value of a column that is always empty, which compares with any type.
NULL;

-- name: boolean
-- Text as truth values.
TRY_CAST($column AS BOOLEAN);

-- name: integer
-- Text as whole numbers; marks such as NA are NULL.
TRY_CAST($column AS BIGINT);

-- name: number
-- Text as numbers, perhaps with thousands separators.
coalesce(
  CASE WHEN $decimal = '.' AND $column < 'A' THEN TRY_CAST($column AS DOUBLE) END,
  TRY_CAST(replace(regexp_replace($column, '[^-+0-9eE' || $decimal || ']', '', 'g'), ',', '.') AS DOUBLE)
);

-- name: double
-- Numbers in floating point.
CAST($column AS DOUBLE);

-- name: fractions
-- Examples of numbers that are not whole.
SELECT DISTINCT $column AS example FROM $source WHERE $column <> round($column) LIMIT 3;

-- name: time_profile
-- Of two ways, a and b, to read a cell as a time: a value that each cannot read, and one on which
-- they differ.
WITH cells AS (
  SELECT DISTINCT cell FROM (SELECT unnest([$columns]) AS cell FROM $source) WHERE NOT is_iso(cell)
), readings AS (
  SELECT cell, $a AS a, $b AS b
  FROM cells
  WHERE upper(trim(cell)) NOT IN ('', 'NA', 'N/A', '#N/A', 'NULL', 'NAN', 'NAT')
)
SELECT
  min(cell) FILTER (WHERE a IS NULL) AS a_fails,
  min(cell) FILTER (WHERE b IS NULL) AS b_fails,
  min(cell) FILTER (WHERE a <> b) AS differs
FROM readings;

-- name: time
-- Text as local times, or NULL where no format fits.
CASE
  WHEN is_iso($column) THEN TRY_CAST($column AS TIMESTAMP)
  WHEN regexp_matches($column, '^ *\d{4}-.*:\d\d(\.\d+)? ?(Z|UTC|[+-]\d\d(:?\d\d)?) *$')
    THEN timezone(
      $time_zone, TRY_CAST(regexp_replace(
        regexp_replace(trim($column), ' ([+Z-])', '\1'), '([ T]\d\d:\d\d)([ +Z-])', '\1:00\2'
      ) AS TIMESTAMPTZ)
    )
  WHEN regexp_full_match($column, '\d{4}-\d\d-\d\d([ T][\d:.]+)?') THEN TRY_CAST($column AS TIMESTAMP)
  WHEN regexp_full_match($column, '\d{8}') THEN try_strptime($column, '%Y%m%d')
  WHEN regexp_matches($column, '^ *\d{4}')
    THEN try_strptime(regexp_replace(trim($column), '[-./, ]+', ' ', 'g'), [$year_first])
  ELSE try_strptime(regexp_replace(trim($column), '[-./, ]+', ' ', 'g'), [$formats])
END;

-- name: formatted_time
-- The same, in the user's format. ISO dates are always understood, since another table or option
-- of the run may have them.
coalesce(
  timezone($time_zone, try_strptime(trim($column), $format)),  -- if $zoned
  try_strptime(trim($column), $format),                        -- unless $zoned
  try_strptime(trim($column), ['%Y-%m-%d', '%Y-%m-%d %H:%M:%S'])
    + CASE WHEN regexp_matches($column, '^ *\d{4}') THEN INTERVAL 0 SECOND END
);
