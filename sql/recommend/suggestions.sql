-- Reads: basket_items, evidence.
-- Makes: the top k items that each basket lacks. The score is alpha times the best direct
--   confidence plus (1 - alpha) times the best indirect one; the reason is the greater part.
WITH baskets AS (
  SELECT basket, list(item_id) AS items
  FROM $basket_items
  WHERE item_id IN (SELECT unnest(list_append(needs, partner_id)) FROM $evidence)
  GROUP BY basket
), scored AS (
  SELECT b.basket, e.partner_id, max(e.id) AS strongest,
    max(if(e.is_direct, e.score, 0)) + max(if(e.is_direct, 0, e.score)) AS score
  FROM (SELECT basket, items, unnest(items) AS item_id FROM baskets) AS b
  JOIN $evidence AS e ON e.rarest = b.item_id
  WHERE NOT list_contains(b.items, e.partner_id)
    AND (len(e.needs) = 1 OR len(list_filter(e.needs, lambda need: NOT list_contains(b.items, need))) = 0)
  GROUP BY b.basket, e.partner_id
), ranked AS (
  SELECT *, row_number() OVER (PARTITION BY basket ORDER BY round(score, 12) DESC, partner_id) AS rank
  FROM scored
  QUALIFY rank <= $k
)
SELECT
  r.basket,  -- if several_baskets
  r.rank, e.item, e.label, r.score, e.reason
FROM ranked AS r
JOIN $evidence AS e ON e.id = r.strongest
ORDER BY r.basket, r.rank
