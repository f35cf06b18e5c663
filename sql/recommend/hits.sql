-- Reads: questions, a ranking of partners.
-- Makes: the share of questions for which another item of the basket is among the top k, and the
--   share for which the ranking has any answer.
WITH answers AS (
  SELECT q.basket, q.item, count(r.partner) > 0 AS is_answered, count(other.item) > 0 AS is_hit
  FROM $questions AS q
  LEFT JOIN (SELECT item, partner FROM $ranking WHERE rank <= $k) AS r ON r.item = q.item
  LEFT JOIN $questions AS other ON other.basket = q.basket AND other.item = r.partner
  GROUP BY q.basket, q.item
)
SELECT
  $name AS ranking, CAST($norm AS VARCHAR) AS indirect_norm, CAST($share AS DOUBLE) AS alpha,
  avg(CAST(is_hit AS INTEGER)) AS hit_rate, avg(CAST(is_answered AS INTEGER)) AS coverage,
  count(*) AS questions
FROM answers
