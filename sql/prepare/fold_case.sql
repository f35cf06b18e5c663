-- Reads: lines.
-- Makes: them with their items in lower case.
SELECT * EXCLUDE (item), lower(item) AS item FROM $lines
