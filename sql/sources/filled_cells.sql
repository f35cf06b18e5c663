-- Reads: a column.
-- Makes: how many of its cells have a value.
SELECT count($column) AS cells FROM $source
