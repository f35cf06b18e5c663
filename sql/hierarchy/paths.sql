-- Reads: the user's hierarchy.
-- Makes: each row's ancestors as a list. An item may have several rows.
SELECT DISTINCT item_text, list_filter([$names], lambda name: name IS NOT NULL) AS ancestors
FROM $listed
