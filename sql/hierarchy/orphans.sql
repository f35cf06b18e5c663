-- Reads: ancestry.
-- Makes: how many of the data's items have no ancestor, and one of them.
SELECT count(*) AS items, min(text) AS example
FROM (SELECT min(text) AS text FROM $ancestry GROUP BY leaf_id HAVING count(*) = 1)
