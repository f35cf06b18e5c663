-- Reads: a row's cells.
-- Makes: a list of those that are not empty.
SELECT list_filter([$cells], lambda cell: trim(CAST(cell AS VARCHAR)) <> '')
