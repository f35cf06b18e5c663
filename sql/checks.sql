-- Looks for rows and cells that are not what they seem. A cheap test comes before each pattern.

-- name: is_total(text)
-- Whether a cell says that its row sums up the others.
CASE WHEN strlen($text) < 14 AND ($text >= 'S' OR ($text >= 'G' AND $text < 'H'))
  THEN regexp_full_match(lower($text), '(grand |sub)?(totals?|sum|summe|gesamt|totaal|totale):?')
END;

-- name: odd_key
-- A key that is no basket's: that of a sum or a header; or, among numbers, a footnote or the mark of
-- a missing one.
SELECT text AS example, item, CASE
    WHEN is_total(text) OR (item IS NULL AND ends_with(text, ' Total')) THEN 'sum'
    WHEN strlen(text) < 5 AND is_missing(text)
      THEN CASE WHEN $numbered THEN 'missing' END
    WHEN starts_with(text, '(') AND text IN ('(not set)', '(blank)', '(null)') THEN 'missing'
    WHEN item IS NULL AND len(string_split(text, ' ')) > 2 THEN CASE WHEN $numbered THEN 'note' END
    WHEN text IN ($names) AND item IN ($names) THEN 'header'
  END AS kind
FROM (SELECT CAST(basket AS VARCHAR) AS text, CAST(item AS VARCHAR) AS item FROM $lines)
WHERE kind IS NOT NULL
LIMIT 1;

-- name: numbered_key
-- Whether a key that is one word, with a digit, is among the first.
SELECT coalesce(bool_or(regexp_matches(basket, '^\S*\d\S*$')), false) AS found FROM (SELECT basket FROM $lines LIMIT 200);

-- name: unlike
-- A condition that leaves out some keys, and rows without one.
CAST($column AS VARCHAR) NOT ILIKE $pattern;

-- name: total_cell
-- Among the rows of a table, the place of a column that has a word such as Total once.
SELECT place, min(cell) AS example
FROM (
  SELECT unnest(cells) AS cell, generate_subscripts(cells, 1) AS place
  FROM (
    SELECT [$cells] AS cells FROM $source
    WHERE $where  -- if $where
  )
)
WHERE is_total(cell)
GROUP BY place
HAVING count(*) = 1;

-- name: other_than
-- A condition that leaves out one value.
CAST($column AS VARCHAR) IS DISTINCT FROM $value;

-- name: none_of
-- A condition that leaves out some values.
coalesce(CAST($column AS VARCHAR), '') NOT IN ($values);

-- name: not_matching
-- A condition that leaves out the values that match a pattern.
NOT regexp_full_match(coalesce(CAST($column AS VARCHAR), ''), $pattern);

-- name: missing_items
-- The items that are marks for none. Each range lets the database skip whole blocks of numbers, and
-- min() keeps it from trying the pattern on every line.
SELECT item FROM $lines WHERE item >= ':' AND strlen(item) < 5 GROUP BY item HAVING is_missing(min(item))
UNION ALL
SELECT item FROM $lines WHERE item < '0' AND item <> '' GROUP BY item HAVING is_missing(min(item))
ORDER BY item;

-- name: word
-- An item that is neither one of these marks, nor a number or a code; or NULL if there are only marks.
SELECT any_value(item) AS item FROM $lines WHERE item NOT IN ($marks) AND item <> ''
HAVING NOT coalesce(bool_and(regexp_full_match(item, '\S*\d\S*')), false);

-- name: header_row
-- An item that is named like its column, in a basket without a number.
SELECT CAST(item AS VARCHAR) AS example FROM $lines
WHERE CAST(item AS VARCHAR) = $name AND NOT regexp_matches(CAST(basket AS VARCHAR), '\d')
LIMIT 1;

-- name: odd_item
-- The items' type, if a script cannot mine it as it is.
SELECT typeof(item) AS example
FROM $lines
WHERE regexp_matches(typeof(item), '\]$|^(STRUCT|MAP|UNION|BLOB|ENUM)')
LIMIT 1;

-- name: rounded
-- An id of twelve or more digits that is written with an exponent, and fewer digits than that.
SELECT text AS example
FROM (SELECT CAST($column AS VARCHAR) AS text FROM $lines)
WHERE CASE WHEN contains(text, '+') THEN
  TRY_CAST(regexp_extract(text, '\b\d(?:[.,]\d+)?[eE]\+(\d\d)\b', 1) AS INTEGER)
    > greatest(10, len(regexp_extract(text, '[.,](\d+)[eE]\+', 1)))
END
LIMIT 1;

-- name: cut_short
-- One of the first ids, if they all have the fifteen digits that a spreadsheet keeps, and then zeros.
SELECT min(text) AS example
FROM (SELECT DISTINCT text FROM (SELECT CAST($column AS VARCHAR) AS text FROM $lines LIMIT 2000))
HAVING count(text) > 7 AND bool_and(regexp_full_match(text, '\d{15}0+')) AND bool_or(text[15] <> '0');

-- name: inexact
-- An id in floating point that is too large to tell from its neighbours.
SELECT $column AS example FROM $lines WHERE isfinite($column) AND abs($column) > pow(2, $bits) LIMIT 1;

-- name: fractional_item
-- An item that is no whole number.
SELECT item FROM $lines WHERE NOT isnan(item) AND (item <> round(item) OR isinf(item)) LIMIT 1;

-- name: keyless
-- How many rows have an item but no basket key.
SELECT count(item) AS lines FROM $lines WHERE basket IS NULL;

-- name: repeated_keys
-- How many rows have a key, and how many of those have one that another row had.
SELECT count(basket) AS filled, count(basket) - count(DISTINCT basket) AS repeats FROM $lines;

-- name: sample
-- A few lines.
SELECT CAST(basket AS VARCHAR) AS basket, item FROM $lines WHERE basket IS NOT NULL AND item <> '' LIMIT 300;

-- name: not_a_list
-- A cell that is not in brackets.
SELECT item FROM $lines WHERE NOT regexp_full_match(item, '(?s)\s*(\[.*\]|\(.*\)|(frozenset\()?\{.*\}\)?|(frozen)?set\(\))?\s*') LIMIT 1;

-- name: filled
-- How many cells of a column have a value, and whether it is empty in some rows but not in all.
SELECT count($column) AS cells, count($column) BETWEEN 1 AND count(*) - 1 AS has_gaps FROM $source;

-- name: once_per_basket
-- How many baskets of several rows have a value in one only (their first, if the rows are numbered),
-- provided that none has it otherwise; and whether every basket has it.
SELECT CASE WHEN bool_and(fits OR cells = 0) THEN count_if(fits AND lines > 1) ELSE 0 END AS baskets,
  bool_and(fits) AS in_all
FROM (
  SELECT count(*) AS lines, count($column) AS cells, count($column) = 1
    AND min($line) = min($line) FILTER (WHERE $column IS NOT NULL)  -- if $line
    AS fits
  FROM $source
  WHERE list_count([$present]) = len([$present])
  GROUP BY $keys
);

-- name: number_like
-- Whether all times that are whole numbers spell dates of this format, from 1900 to 2100.
SELECT min(text) AS example
FROM (SELECT CAST(moment AS VARCHAR) AS text FROM $lines)
WHERE text <> '0'
HAVING bool_and(regexp_full_match(text, $pattern));

-- name: one_time
-- Any one time, as text.
SELECT CAST(moment AS VARCHAR) AS text FROM $lines WHERE moment <> 0 LIMIT 1;

-- name: all_midnight
-- A time, if none has a time of day.
SELECT CAST(min(moment) AS DATE) AS example FROM $lines
HAVING max(hour(moment) + minute(moment) + second(moment)) = 0;
