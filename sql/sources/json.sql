-- Reads: JSON files: an array of objects, or an object a line.
-- Makes: their rows. Types come from every row, not from a sample.
SELECT * FROM read_json([$files], union_by_name = true, sample_size = -1)
