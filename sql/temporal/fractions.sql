-- Reads: a numeric column.
-- Makes: examples of values that are not whole.
SELECT DISTINCT $column AS example FROM $source WHERE $column <> round($column) LIMIT 3
