-- Numbers, truth values and times as people write them.

-- name: is_iso(text)
-- Whether text is a date or a time as databases write it, which needs no pattern to read.
CASE WHEN $text LIKE '____-__-__ __:__:__' OR $text LIKE '____-__-__'
  THEN TRY_CAST($text AS TIMESTAMP) IS NOT NULL ELSE false
END;

-- name: all_iso
-- Whether a column has values, and all are ISO dates or times.
SELECT EXISTS (SELECT 1 FROM $source WHERE $column IS NOT NULL)
  AND (SELECT 1 FROM $source WHERE $column <> '' AND NOT is_iso($column) LIMIT 1) IS NULL AS found;

-- name: iso_time
-- ISO text as times.
TRY_CAST($column AS TIMESTAMP);

-- name: currency()
-- The pattern of a currency's sign or code.
'([A-Z]{1,2} ?)?\p{Sc}|\b(Rp|RM|USD|EUR|GBP|CHF|CAD|AUD|NZD|JPY|CNY|INR|BRL|MXN|SEK|NOK|DKK|PLN|CZK|HUF|ZAR|Rs|kr)\.?|zł|Kč';

-- name: bare(text)
-- Money without its currency, and with a minus in front where accounts have brackets or one behind.
regexp_replace(
  regexp_replace(replace($text, '−', '-'), ' *(' || currency() || ') *', ''), '^\((.+)\)$|^(.+)-$', '-\1\2'
);

-- name: profile
-- Which types fit every value of a text column. A leading zero marks a code, not a number.
WITH written AS (
  SELECT DISTINCT trim(text) AS text FROM (SELECT DISTINCT $column AS text FROM $source)
), cells AS (
  SELECT text, cell,
    is_missing(cell) AS is_mark,
    regexp_full_match(cell, '[+-]?(0|[1-9][\d.,]*|0?[.,]\d+)([eE][+-]?\d+)?') AS is_number
  FROM (
    SELECT text,
      bare(text) AS cell  -- if $money
      text AS cell        -- unless $money
    FROM written
  )
  WHERE text <> ''
)
SELECT
  count(*) AS filled,
  bool_or(cell <> text) AS is_money,
  list(DISTINCT regexp_extract(text, currency())) FILTER (WHERE regexp_matches(text, currency())) AS currencies,
  (SELECT count(*) FROM cells WHERE is_mark) AS marked,
  bool_and(regexp_full_match(cell, '[+-]?(0|[1-9]\d{0,17})')) AS "integer",
  bool_and(regexp_full_match(cell,
    '[+-]?((0|[1-9]\d{0,17}|[1-9]\d{0,2}([, ''\x{a0}\x{202f}]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?|\.\d+)([eE][+-]?\d+)?'
  )) AS point,
  bool_and(regexp_full_match(cell,
    '[+-]?((0|[1-9]\d{0,17}|[1-9]\d{0,2}([. ''\x{a0}\x{202f}]\d{3})+)(,\d*)?|,\d+)([eE][+-]?\d+)?'
  )) AS comma,
  count(*) FILTER (WHERE is_number) AS numbers,
  min(text) FILTER (WHERE NOT is_number) AS not_a_number,
  bool_or(contains(cell, ',')) AS has_comma,
  min(cell) FILTER (WHERE regexp_matches(cell, '[.,]')) AS example,
  bool_and(lower(cell) IN ('true', 'false')) AS "boolean",
  bool_and(regexp_matches(cell,
    '^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d|\d{4})|\d\d?[- ][A-Za-z]{3,9}[- ]\d{2,4}|[A-Za-z]{3,9} \d\d?, \d{4})([ T,]|$)'
  )) AS dated
FROM cells
WHERE NOT is_mark;

-- name: unless_missing
-- Text, unless it is what programs write for none.
CASE WHEN NOT is_missing($column) THEN $column END;

-- name: unless_blank
-- A name as text, unless it is blank or a mark such as #N/A.
CASE WHEN NOT regexp_full_match(CAST($column AS VARCHAR), blank_marks()) THEN CAST($column AS VARCHAR) END;

-- name: stray_word
-- How many cells of a column are numbers and how many words, and the first word with its row.
SELECT count(*) FILTER (WHERE is_number) AS numbers, count(*) FILTER (WHERE NOT is_number) AS words,
  arg_min(cell, place) FILTER (WHERE NOT is_number) AS word, min(place) FILTER (WHERE NOT is_number) AS place
FROM (
  SELECT $column AS cell, row_number() OVER () AS place,
    TRY_CAST($column AS DOUBLE) IS NOT NULL OR regexp_full_match(bare($column), '[-+]?[\d., ''\x{a0}\x{202f}]+') AS is_number
  FROM $source
)
WHERE NOT is_missing(cell);

-- name: boolean
-- Text as truth values.
TRY_CAST($column AS BOOLEAN);

-- name: integer
-- Text as whole numbers; marks such as NA are NULL.
TRY_CAST($column AS BIGINT);

-- name: number
-- Text as numbers, perhaps with thousands separators.
CASE WHEN $column NOT LIKE '#%' THEN coalesce(
  CASE WHEN $decimal = '.' AND $column < 'A' THEN TRY_CAST($column AS DOUBLE) END,
  TRY_CAST(replace(regexp_replace($column, '[^-+0-9eE' || $decimal || ']', '', 'g'), ',', '.') AS DOUBLE)
) END;

-- name: amount
-- Money as the text of a number.
bare($column);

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
  WHERE NOT is_missing(trim(cell))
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
-- Text as local times, in the user's format. ISO dates are always understood, since another table or option
-- of the run may have them.
coalesce(
  timezone($time_zone, try_strptime(trim($column), $format)),  -- if $zoned
  try_strptime(trim($column), $format),                        -- unless $zoned
  try_strptime(trim($column), ['%Y-%m-%d', '%Y-%m-%d %H:%M:%S'])
    + CASE WHEN regexp_matches($column, '^ *\d{4}') THEN INTERVAL 0 SECOND END
);

-- name: time_of_day
-- A cell as the time since midnight. A spreadsheet may have put a date before it.
try_strptime(
  upper(regexp_replace(trim(CAST($column AS VARCHAR)), '^\d{4}-\d\d-\d\d[ T]', '')),
  ['%H:%M:%S', '%H:%M', '%H:%M:%S.%f', '%I:%M:%S %p', '%I:%M %p', '%I:%M%p', '%H.%M.%S']
) - TIMESTAMP '1900-01-01';

-- name: not_a_time_of_day
-- Examples of cells that are no time of day.
SELECT cell AS example FROM (SELECT DISTINCT CAST($column AS VARCHAR) AS cell FROM $source)
WHERE NOT is_missing(trim(cell)) AND $reading IS NULL
LIMIT 3;

-- name: at_time_of_day
-- A date and a time of day as one. Without the second, the first stands as it is.
coalesce(date_trunc('day', $date) + $time, $date);

-- name: dated_lines
-- The lines, with times that are whole numbers read as the dates that they spell. 0 is none.
SELECT * REPLACE (strptime(CAST(nullif(moment, 0) AS VARCHAR), $format) AS moment) FROM $lines;

-- name: serial_lines
-- The lines, with times that are a spreadsheet's numbers of days as their dates.
SELECT * REPLACE (CAST(DATE '1899-12-30' + CAST(moment AS INTEGER) AS TIMESTAMP) AS moment) FROM $lines;

-- name: digits
-- Of numbers as a database writes them: the most digits before and after the point, and whether
-- all are written with digits alone.
SELECT coalesce(max(strlen(split_part(text, '.', 1))), 0) AS whole,
  coalesce(max(strlen(rtrim(split_part(text, '.', 2), '0'))), 0) AS fraction,
  coalesce(bool_and(text < 'A' AND NOT contains(text, 'e') AND NOT contains(text, 'I')), true) AS is_plain
FROM (SELECT DISTINCT $column AS text FROM $source);

-- name: lettered
-- Whether a column from SQLite has any text.
SELECT coalesce(bool_or(starts_with($column, 't')), false) AS has_text FROM $source;

-- name: unlettered
-- A value from SQLite without the letter that tells its type.
CASE WHEN $column <> '' THEN substring($column, 2) END;

-- name: uuid_bytes
-- A UUID as PostgreSQL takes it in bulk.
unhex(replace(CAST($column AS VARCHAR), '-', ''));

-- name: is_latest(time)
-- Whether a time from PostgreSQL stands for infinity.
$time > DATE '199999-01-01';

-- name: is_earliest(time)
-- Whether a time from PostgreSQL stands for minus infinity.
$time < DATE '4600-01-01 (BC)';

-- name: extremes
-- Whether a column from PostgreSQL has a time that stands for an infinite one.
SELECT coalesce(is_latest(max($column)) OR is_earliest(min($column)), false) AS found FROM $source;

-- name: infinite
-- Times from PostgreSQL, with the infinite ones restored.
CASE WHEN is_latest($column) THEN 'infinity' WHEN is_earliest($column) THEN '-infinity' ELSE $column END;

-- name: finite
-- Times for PostgreSQL. The driver cannot write an infinite one, so one that no data has stands for it.
CASE WHEN isfinite($column) THEN $column WHEN $column = 'infinity' THEN '200000-07-01'
  WHEN $column = '-infinity' THEN '4700-07-01 (BC)'
END;
