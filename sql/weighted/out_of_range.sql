-- Reads: listed numbers.
-- Makes: examples of those that are missing, not finite or out of range.
SELECT item_text || ': ' || coalesce(CAST(number AS VARCHAR), 'NULL') AS example
FROM $numbers
WHERE number IS NULL OR NOT number BETWEEN $least AND $most
ORDER BY item_text
LIMIT 3
