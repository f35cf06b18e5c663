-- Reads: held.
-- Makes: each basket's ranks as a list.
SELECT basket, list(rank) AS ranks
FROM $held
GROUP BY basket
HAVING count(*) > 1
