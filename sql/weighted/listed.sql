-- Reads: one of the user's tables.
-- Makes: each item's number: a weight or a support.
SELECT DISTINCT item_text, $number AS number FROM $listed WHERE item_text IS NOT NULL
