-- The items of a row, in the layouts in which a row is a basket.

-- name: filled
-- Those of a row's cells that are not empty.
list_filter([$cells], lambda cell: trim(CAST(cell AS VARCHAR)) <> '');

-- name: is_mark(cell)
-- Whether a cell of a one-hot table says yes, no or a quantity.
is_missing(trim($cell)) OR regexp_full_match(
  lower(trim($cell)), 'true|false|wahr|falsch|vrai|faux|verdadero|falso|t|f|yes|no|ja|nein|oui|non|s[ií]|y|n|x|[-+]?[\d.,]*(\de[-+]?\d+)?'
);

-- name: onehot_columns
-- What tells whether a column of a one-hot table is an item: a cell that is neither yes nor no, whether
-- no two are alike, the shares of its cells that are above 0 and above 1, and its least and greatest number.
SELECT place, sum(baskets) AS baskets, max(baskets) = 1 AND count(cell) = count(*) AS is_unique,
  min(cell) FILTER (WHERE NOT is_mark(cell)) AS example,
  coalesce(sum(baskets) FILTER (WHERE is_mark(cell)), 0) AS marks,
  coalesce(sum(baskets) FILTER (WHERE number > 0), 0) / sum(baskets) AS above_0,
  coalesce(sum(baskets) FILTER (WHERE number > 1), 0) / sum(baskets) AS above_1,
  coalesce(min(number), 0) AS low, coalesce(max(number), 0) AS high
FROM (
  SELECT place, cell, count(*) AS baskets, nullif(TRY_CAST(replace(cell, ',', '.') AS DOUBLE), 'NaN') AS number
  FROM (SELECT unnest(cells) AS cell, generate_subscripts(cells, 1) AS place FROM (SELECT [$cells] AS cells FROM $source))
  GROUP BY place, cell
)
GROUP BY place
ORDER BY place;

-- name: marked
-- The names of a one-hot row's cells that say yes, or hold a quantity above zero.
list_where([$names], list_transform([$cells], lambda cell:
  coalesce(regexp_full_match(lower(trim(cell)), 'true|wahr|vrai|verdadero|t|yes|ja|oui|s[ií]|y|x|\+?[\d.,]*[1-9][\d.,]*(e[-+]?\d+)?'), false)
));

-- name: attribute
-- A cell as an item that is named after its column.
$name || '=' || nullif(trim(CAST($column AS VARCHAR)), '');

-- name: bins
-- A numeric column's quantile intervals. Equal values stay together, in the bin of their middle
-- rank; a column with few values keeps each.
WITH tallies AS (
  SELECT value, count(*) AS n
  FROM (
    SELECT $number AS value FROM $source
    WHERE $where  -- if $where
  )
  WHERE NOT isnan(value)
  GROUP BY value
), binned AS (
  SELECT value, CASE WHEN count(*) OVER () <= $bins THEN row_number() OVER (ORDER BY value)
    ELSE floor((sum(n) OVER (ORDER BY value) - n / 2) * $bins / sum(n) OVER ()) END AS bin
  FROM tallies
)
SELECT min(value) AS low, max(value) AS high FROM binned GROUP BY bin ORDER BY bin;

-- name: binned
-- The name of a number's interval, given each one's upper end.
CASE WHEN NOT isnan($number) THEN
  list_extract([$names], len(list_filter([$highs], lambda upper_end: upper_end < $number)) + 1)
END;

-- name: numbered
-- The rows, each with its place in the source.
SELECT *, row_number() OVER () AS $line FROM $source;

-- name: filled_down
-- A cell, or else the nearest one above it.
last_value($column IGNORE NULLS) OVER (ORDER BY $line);

-- name: of_basket
-- The one value that a column has among the rows of a basket.
max($column) OVER (PARTITION BY $keys);

-- name: replaced
-- The rows, with other values in some columns, and perhaps more columns.
SELECT * REPLACE ($columns),
  $more,  -- if $more
FROM $source;

-- name: widened
-- The rows with one more column.
SELECT *, $more FROM $source;

-- name: elements
-- A row for each element of a list, and one for an empty list.
unnest(CASE WHEN len($column) > 0 THEN $column ELSE [NULL] END);

-- name: fields
-- The fields of a nested column.
SELECT unnest($column) FROM $source;

-- name: field
-- One field of a nested column.
struct_extract($column, $name);

-- name: as_json
-- A cell that Python wrote, as JSON.
SELECT "as JSON" FROM $both WHERE "as written" = $column;

-- name: structure
-- The shape of the JSON in a column.
SELECT json_group_structure(CAST($column AS JSON)) AS structure FROM $source WHERE json_valid($column);

-- name: parsed
-- JSON text as nested values.
from_json($column, $structure);

-- name: first_texts
-- The first rows, as lists of text.
SELECT [$cells] AS cells FROM $source LIMIT $most;
