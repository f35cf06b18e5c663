-- Reads: group_names.
-- Makes: the stored values of each group.
SELECT CAST(group_id AS BIGINT) AS group_id, $fields FROM $group_names
