-- Reads: DuckDB's catalog.
-- Makes: a row unless every object of the model is there.
SELECT count(*) AS example
FROM $objects
WHERE lower(kind || ' ' || name) IN ($expected) AND ends_with(comment, $mark)
HAVING count(*) <> len([$expected])
