-- Reads: a threshold, and the number that counts are divided by.
-- Makes: the least count that reaches the threshold. ceil() would be wrong: 0.07 * 100 is above 7
--   in floating point. 7 / 100 is rounded once, to the same number as 0.07, so the two are equal.
SELECT CAST(
  floor(least($share * $total, 1e18))
  + CASE WHEN floor(least($share * $total, 1e18)) / nullif($total, 0) < $share THEN 1 ELSE 0 END
AS BIGINT)
