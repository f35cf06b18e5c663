-- Reads: DuckDB's catalog.
-- Makes: the objects in the model's schema that have one of its names but are not the model's.
SELECT name AS example
FROM $objects
WHERE lower(name) IN ($names) AND NOT ends_with(coalesce(comment, ''), $mark)
