-- Reads: spellings.
-- Makes: how many are not items of the model, and a few of them.
SELECT text, count(*) OVER () AS items FROM $spellings WHERE item_id IS NULL ORDER BY text LIMIT 3
