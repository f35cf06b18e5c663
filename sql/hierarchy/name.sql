-- Reads: a column of the user's hierarchy.
-- Makes: its values as items. A category often shares an item's name, hence the prefix.
SELECT $level || '=' || nullif(trim(CAST($column AS VARCHAR)), '')
