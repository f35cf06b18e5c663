-- Reads: Parquet files.
-- Makes: their rows.
SELECT * FROM read_parquet([$files], union_by_name = true)
