-- Reads: items, one of the user's tables about them.
-- Makes: how many of its rows name an item of the data.
SELECT count(*) AS items FROM $listed JOIN $items USING (item_text)
