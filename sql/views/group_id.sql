-- Reads: the stored group names, as g.
-- Makes: the id that every view of a grouped model starts with.
SELECT g.group_id AS group_id
