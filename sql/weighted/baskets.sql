-- Reads: baskets, their weights.
-- Makes: the baskets with weights in whole units, 2^60 or so to a group, so that sums are exact
--   whatever the engine or the order of the rows.
WITH amounts AS (
  SELECT b.*, coalesce(a.amount, 0) AS amount
  FROM $baskets AS b
  LEFT JOIN $amounts AS a USING (basket_id)
), units AS (
  SELECT group_id, pow(2, 60 - ceil(log2(greatest(sum(amount), 1e-250)))) AS unit
  FROM amounts
  GROUP BY group_id
)
SELECT a.*, u.unit, CAST(round(a.amount * u.unit) AS BIGINT) AS weight
FROM amounts AS a
JOIN units AS u USING (group_id)
