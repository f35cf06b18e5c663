-- Reads: occurrences, the stored items.
-- Makes: for every item, its partners by how often they met, with no threshold at all.
WITH held AS (SELECT DISTINCT basket_id, item_id FROM $occurrences), pairs AS (
  SELECT a.item_id, b.item_id AS partner_id, count(*) AS count
  FROM held AS a
  JOIN held AS b ON b.basket_id = a.basket_id AND b.item_id <> a.item_id
  GROUP BY ALL
)
SELECT i.item, j.item AS partner,
  row_number() OVER (PARTITION BY p.item_id ORDER BY p.count DESC, p.partner_id) AS rank
FROM pairs AS p
JOIN $_items AS i ON i.item_id = p.item_id
JOIN $_items AS j ON j.item_id = p.partner_id
