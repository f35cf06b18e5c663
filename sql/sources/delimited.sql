-- Reads: delimited text files of one shape.
-- Makes: their rows that are not empty, as trimmed text. DuckDB's own detection is off, because it
--   merges codes such as 1.10 and 1.1, and drops the first rows of ragged files.
SELECT $columns
FROM read_csv(
  [$files], columns = $types, delim = $separator, skip = $skip, quote = '"', escape = '"',
  header = false, auto_detect = false, hive_partitioning = false
)
WHERE coalesce(NULL, $filled) IS NOT NULL
