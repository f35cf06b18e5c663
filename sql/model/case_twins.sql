-- Reads: the stored items.
-- Makes: how many sets of items differ only in letter case, and one such set.
SELECT min(text) AS one, max(text) AS other, count(*) OVER () AS sets
FROM (SELECT CAST(item AS VARCHAR) AS text FROM $_items)
GROUP BY lower(text)
HAVING count(*) > 1
ORDER BY one
LIMIT 1
