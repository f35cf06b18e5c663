-- Reads: the held-out lines.
-- Makes: a question for each item of each basket that has another.
SELECT * FROM (SELECT DISTINCT basket, item FROM $held_out WHERE trim(CAST(item AS VARCHAR)) <> '')
QUALIFY count(*) OVER (PARTITION BY basket) > 1
