-- Reads: every item's number.
-- Makes: examples of items that have none.
SELECT item_text AS example FROM $numbers WHERE number IS NULL ORDER BY item_id LIMIT 3
