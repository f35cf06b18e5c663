-- Reads: leaders, basket_lists.
-- Makes: a row per basket and pair of its items.
WITH paired AS (
  SELECT l.rank, l.base, l.local_id, unnest(b.ranks) AS partner
  FROM $leaders AS l
  JOIN $basket_lists AS b ON b.basket = l.basket
)
SELECT base + partner AS pair, local_id
FROM paired
WHERE partner < rank
