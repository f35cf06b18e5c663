-- Reads: text_lines.
-- Makes: a row per line that has any cell: the named columns, and the other cells as a list.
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
    lambda cell: $clean_cell
  ) AS cells
  FROM $text_lines
)
SELECT
  $columns,  -- if named
  list_filter(cells, lambda cell, place: cell IS NOT NULL AND place NOT IN ($positions))
    AS "items of the row"
FROM split
WHERE list_count(cells) > 0
