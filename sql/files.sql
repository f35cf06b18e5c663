-- Reading and writing files.

-- name: parquet
-- The rows of Parquet files.
SELECT * FROM read_parquet(
  [$files],
  hive_partitioning = false,  -- unless $hive
  filename = $path_column,    -- if $path_column
  union_by_name = true
);

-- name: json
-- The rows of JSON files: an array of objects, or an object a line. Types come from every row.
-- DuckDB has no switch to stop it guessing dates, so it gets a format that no text has.
SELECT * FROM read_json(
  [$files],
  hive_partitioning = false,  -- unless $hive
  filename = $path_column,    -- if $path_column
  columns = $types,           -- if $types
  maximum_object_size = $largest,  -- if $largest
  union_by_name = true, sample_size = -1,  -- unless $types
  dateformat = 'no date %Y', timestampformat = 'no date %Y'
);

-- name: records
-- The fields of a column's objects, or of those in its lists.
SELECT record.* FROM (
  SELECT unnest($column) AS record  -- if $listed
  SELECT $column AS record          -- unless $listed
  FROM $source
);

-- name: differ
-- Whether two readings give different rows.
SELECT (SELECT sum(hash("whole row")) FROM $a AS "whole row") <> (SELECT sum(hash("whole row")) FROM $b AS "whole row") AS found;

-- name: partition
-- The value that goes with a row's file.
list_extract([$values], list_position([$paths], $path));

-- name: partitioned
-- The rows with their partitions in place of their file.
SELECT * EXCLUDE ($path), $partitions FROM $source;

-- name: delimited
-- The rows of text files of one shape that are neither empty nor the header again. DuckDB's own
-- detection is off, because it merges codes such as 1.10 and 1.1, and drops the first rows of
-- ragged files.
SELECT $columns
FROM read_csv(
  [$files], columns = $types, delim = $separator, skip = $skip, quote = '"', escape = $escape,
  header = false, auto_detect = false, hive_partitioning = false
)
WHERE CASE
  WHEN strlen($last) = strlen($last_name) AND lower($last) = $last_name  -- if $last_name
    THEN NOT contains(lower(coalesce(c0, '')), $first_name)              -- if $last_name
  WHEN c0 >= '!' THEN true
  ELSE trim(concat($cells)) <> ''
END;

-- name: cleaned(text)
-- Text trimmed, or NULL if that leaves none. Spellings that look the same (an accent as one
-- character or two, a space that does not break) become the same. Most text is ASCII and needs
-- none of that.
CASE WHEN $text >= '!' AND strlen($text) = length($text) AND NOT ends_with($text, ' ') THEN $text
  ELSE nullif(trim(replace(nfc_normalize($text), chr(160), ' ')), '')
END;

-- name: clean
-- A text or JSON cell of a file.
cleaned(json_extract_string($column, '$'))  -- if $json
cleaned($column)                            -- unless $json
;

-- name: is_collated
-- Whether a column's collation makes other texts equal. It takes no rows to tell.
concat(min($column), 'a') = 'A' OR concat(min($column), 'a') = chr(225);

-- name: split_cell
-- The items in a cell. A separator in brackets is part of a name.
CASE WHEN contains(item, '(') THEN regexp_extract_all(replace(item, chr(13), '') || $separator, $part, 1)
  ELSE string_split(replace(item, chr(13), ''), $separator)
END;

-- name: list_cell
-- The items in a list as JSON, Python, NumPy or a database writes it. Of a dict, the keys are the items.
CASE
  WHEN trim(item) IN ('', 'set()', 'frozenset()') THEN []
  WHEN regexp_full_match(item, '\[[\d\s]*\]') THEN regexp_extract_all(item, '\d+')
  WHEN regexp_matches(item, '^\{\s*("[^"]*"|''[^'']*'')\s*:')
    THEN list_transform(regexp_extract_all(item, '[{,]\s*("[^"]*"|''[^'']*'')\s*:', 1), lambda key: key[2:-2])
  WHEN json_valid(item) AND starts_with(item, '[') THEN from_json(item, '["VARCHAR"]')
  ELSE CAST('[' || regexp_replace(regexp_replace(regexp_replace(regexp_replace(trim(item), '^frozenset\((.*)\)$', '\1')[2:-2],
    '(^|, )(None|nan)(,|$)', '\1NULL\3', 'g'), '''\s+''', chr(39) || ', ' || chr(39), 'g'), ',\s*$', '') || ']' AS VARCHAR[])
END;

-- name: vector_cell
-- The items in a vector as R writes it.
CASE WHEN starts_with(item, 'c("') THEN CAST('[' || item[3:-2] || ']' AS VARCHAR[])
  ELSE [nullif(item, 'character(0)')]
END;

-- name: unpacked
-- The lines with one item each. An empty list leaves a row, so that its basket counts.
SELECT * EXCLUDE (item),
  cleaned(item) AS item                                       -- unless $quantity
  regexp_replace(cleaned(item), $quantity, '') AS item  -- if $quantity
FROM (
  SELECT * EXCLUDE (items), unnest(CASE WHEN len(items) > 0 THEN items ELSE [NULL] END) AS item
  FROM (SELECT * EXCLUDE (item), $items AS items FROM $lines)
);

-- name: text_lines
-- A file's lines that are not blank, whole. No text holds the separator or the quote.
SELECT
  replace(line, '\"', '""') AS line  -- if $backslashes
  line                               -- unless $backslashes
FROM read_csv(
  [$files], columns = {'line': 'VARCHAR'}, delim = chr(1), quote = '', escape = '', skip = $skip,
  header = false, auto_detect = false, hive_partitioning = false
)
WHERE trim(line) <> '';

-- name: not_integers
-- A line that is not just integers and spaces, if there is one.
SELECT line FROM $text_lines WHERE NOT regexp_full_match(line, '[0-9 ]*') LIMIT 1;

-- name: open_quotes
-- Examples of lines in which a quoted cell never ends.
SELECT left(line, 80) AS example
FROM $text_lines
WHERE contains(line, '"') AND NOT regexp_full_match(
  line || $separator,
  '(( *"([^"]|"")*" *| *([^" ' || $escaped || '][^' || $escaped || ']*)?)' || $escaped || ')*'
)
LIMIT 3;

-- name: split_lines
-- A row per line that has any cell: the named columns, and the other cells as a list.
WITH split AS (
  SELECT list_transform(
    CASE
      WHEN contains(line, '"') THEN list_transform(
        regexp_extract_all(
          line || $separator, '( *"(?:[^"]|"")*" *|[^' || $escaped || ']*)' || $escaped, 1
        ),
        lambda cell: CASE
          WHEN starts_with(trim(cell), '"') THEN replace(trim(cell)[2:-2], '""', '"') ELSE cell
        END
      )
      ELSE string_split(line, $separator)
    END,
    lambda cell: cleaned(cell)
  ) AS cells
  FROM $text_lines
)
SELECT
  $columns,  -- if $columns
  list_filter(cells, lambda cell, place: cell IS NOT NULL AND place NOT IN ($positions)
    AND cell <> $padding  -- if $padding
  )
    [:-2]  -- if $count_last
    AS "items of the row"
FROM split
WHERE list_count(cells) > 0
  AND list_filter(cells, lambda cell: cell IS NOT NULL) <> [$header]  -- if $header
;

-- name: nth
-- One of a line's cells.
cells[$position];

-- name: write
-- Writes a file.
COPY $rows TO $file (FORMAT $format);

-- name: as_json
-- A list as JSON text.
to_json($column);

-- name: not_a_formula
-- Text with an apostrophe before anything that a spreadsheet would run as a formula. Most starts
-- with a letter or a digit, which is quicker to see.
CASE WHEN unicode(CAST($column AS VARCHAR)) > 64 OR unicode(CAST($column AS VARCHAR)) BETWEEN 48 AND 57
  THEN CAST($column AS VARCHAR)
  ELSE regexp_replace(CAST($column AS VARCHAR), '^(\s*[-=+@]|[\t\r])', '''\1')
END;

-- name: longest
-- The most characters in any of some text columns.
SELECT max(greatest(0, $lengths)) AS characters FROM $source;

-- name: length
-- The characters in a cell.
length(CAST($column AS VARCHAR));

-- name: first_rows
-- No more rows than some.
SELECT * FROM $source LIMIT $most;
