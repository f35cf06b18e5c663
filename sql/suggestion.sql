-- What a suggestion is judged by.

-- name: first_rows
-- The first rows, as lists of text.
SELECT [$cells] AS cells FROM $source LIMIT $most;
