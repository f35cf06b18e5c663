-- Reads: a text or JSON column of a file.
-- Makes: its text, trimmed, or NULL if that leaves none. Spellings that look the same (an accent
--   as one character or two, a space that does not break) become the same.
SELECT nullif(trim(replace(nfc_normalize(
  json_extract_string($column, '$')  -- if json
  $column                            -- unless json
), chr(160), ' ')), '')
