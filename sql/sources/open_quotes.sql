-- Reads: text_lines.
-- Makes: examples of lines in which a quoted cell never ends.
SELECT left(line, 80) AS example
FROM $text_lines
WHERE contains(line, '"') AND NOT regexp_full_match(
  line || $separator,
  '(( *"([^"]|"")*" *| *([^" ' || $escaped || '][^' || $escaped || ']*)?)' || $escaped || ')*'
)
LIMIT 3
