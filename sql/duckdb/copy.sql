-- Reads: any table.
-- Makes: a file.
COPY (SELECT * FROM $source) TO $file
  (FORMAT csv, HEADER true)  -- if csv
  (FORMAT json, ARRAY true)  -- if json
  (FORMAT parquet)           -- if parquet
