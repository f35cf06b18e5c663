-- Reads: the stored groups' names.
-- Makes: each group's values as text.
SELECT group_id, [$texts] AS texts FROM $_group_names
