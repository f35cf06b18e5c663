-- Reads: a text column.
-- Makes: examples of values that are not ISO dates or times.
SELECT $column AS example FROM $source
WHERE NOT regexp_full_match($column, '\d{4}-\d\d-\d\d([ T][\d:.]+)?')
LIMIT 3
