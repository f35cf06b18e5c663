-- Reads: CSV files with a header.
-- Makes: their rows. Keys and items stay text, and no date format is guessed.
SELECT * FROM read_csv(
  [$files], header = true,
  types = $types, sample_size = -1,                                    -- if types
  auto_type_candidates = ['BOOLEAN', 'BIGINT', 'DOUBLE', 'VARCHAR'],   -- if types
  all_varchar = true,                                                  -- unless types
  union_by_name = true
)
