-- Reads: one log file, as UTF-8.
-- Makes: its lines, whole. Only a W3C log needs them numbered, and so read in order.
SELECT coalesce(line, '') AS line,
  row_number() OVER () AS line_number,  -- if w3c
FROM read_csv(
  [$files], columns = {'line': 'VARCHAR'}, delim = chr(1), quote = '', escape = '',
  header = false, auto_detect = false, hive_partitioning = false,
  parallel = false,  -- if w3c
  new_line = '\n'
)
