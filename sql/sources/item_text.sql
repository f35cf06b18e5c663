-- Reads: an item.
-- Makes: the text by which the user's other tables refer to it. A file's items are all text.
SELECT
  lower(CAST($item AS VARCHAR))  -- if fold_case
  CAST($item AS VARCHAR)         -- unless fold_case
