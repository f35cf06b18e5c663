-- Reads: lines.
-- Makes: each basket, and whether it is held out: one in n, by its number if that divides the
--   baskets fairly, otherwise by a digest of its key.
WITH keys AS (
  SELECT basket, CAST(basket AS VARCHAR) AS text, TRY_CAST(text AS BIGINT) % $n = 0 AS by_number
  FROM (SELECT DISTINCT basket FROM $lines WHERE basket IS NOT NULL)
)
SELECT basket,
  CASE WHEN count(by_number) OVER () = count(*) OVER ()
      AND avg(CAST(by_number AS INTEGER)) OVER () * $n BETWEEN 0.75 AND 1.25
    THEN by_number ELSE $code % $n = 0
  END AS is_held_out
FROM keys
