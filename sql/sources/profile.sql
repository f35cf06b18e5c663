-- Reads: a text column.
-- Makes: which types fit every value. A leading zero marks a code, not a number.
WITH cells AS (
  SELECT cell, upper(cell) IN ('NA', 'N/A', '#N/A', 'NULL', 'NAN') AS is_mark,
    regexp_full_match(cell, '[+-]?(0|[1-9][\d.,]*|0?[.,]\d+)([eE][+-]?\d+)?') AS is_number
  FROM (SELECT DISTINCT trim($column) AS cell FROM $source)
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
WHERE NOT is_mark
