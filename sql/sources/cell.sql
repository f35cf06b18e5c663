-- Reads: a text or JSON column of a file.
-- Makes: its text, trimmed, or NULL if that leaves none.
SELECT nullif(trim(
  json_extract_string($column, '$')  -- if json
  $column                            -- unless json
), '')
