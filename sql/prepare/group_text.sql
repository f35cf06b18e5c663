-- Reads: one of a group's values.
-- Makes: it as text, after a prefix.
SELECT $prefix || coalesce(CAST($column AS VARCHAR), $missing)
