-- Reads: text files.
-- Makes: their lines that are not blank, whole. No text holds the separator or the quote.
SELECT line
FROM read_csv(
  [$files], columns = {'line': 'VARCHAR'}, delim = chr(1), quote = '', escape = '', skip = $skip,
  header = false, auto_detect = false, hive_partitioning = false
)
WHERE trim(line) <> ''
