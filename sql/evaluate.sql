-- How often a ranking foresees an item of a basket that was held out.

-- name: split
-- Each basket, and whether it is held out: one in n, by its number if that divides the baskets
-- fairly, otherwise by a digest of its key.
WITH keys AS (
  SELECT basket, CAST(basket AS VARCHAR) AS text, TRY_CAST(text AS BIGINT) % $n = 0 AS by_number
  FROM (SELECT DISTINCT basket FROM $lines WHERE basket IS NOT NULL)
)
SELECT basket,
  CASE WHEN count(by_number) OVER () = count(*) OVER ()
      AND avg(CAST(by_number AS INTEGER)) OVER () * $n BETWEEN 0.75 AND 1.25
    THEN by_number ELSE code_of(text) % $n = 0
  END AS is_held_out
FROM keys;

-- name: part
-- The lines of the baskets that are held out, or of those that are not.
SELECT * FROM $lines WHERE basket IN (SELECT basket FROM $split WHERE is_held_out = $held_out);

-- name: questions
-- A question for each item of each held-out basket that has another.
SELECT * FROM (SELECT DISTINCT basket, item FROM $held_out WHERE trim(CAST(item AS VARCHAR)) <> '')
QUALIFY count(*) OVER (PARTITION BY basket) > 1;

-- name: popular
-- For every item, the commonest other items.
SELECT q.item, p.item AS partner,
  row_number() OVER (PARTITION BY q.item ORDER BY p.count DESC, p.item) AS rank
FROM (SELECT DISTINCT item FROM $questions) AS q
JOIN (SELECT * FROM $items ORDER BY count DESC, item LIMIT $k + 1) AS p ON p.item <> q.item;

-- name: all_pairs
-- For every item, its partners by how often they met, with no threshold at all.
WITH held AS (SELECT DISTINCT basket_id, item_id FROM $occurrences), pairs AS (
  SELECT a.item_id, b.item_id AS partner_id, count(*) AS count
  FROM held AS a
  JOIN held AS b ON b.basket_id = a.basket_id AND b.item_id <> a.item_id
  GROUP BY ALL
)
SELECT i.item, j.item AS partner,
  row_number() OVER (PARTITION BY p.item_id ORDER BY p.count DESC, p.partner_id) AS rank
FROM pairs AS p
JOIN $items AS i ON i.item_id = p.item_id
JOIN $items AS j ON j.item_id = p.partner_id;

-- name: hits
-- The share of questions for which another item of the basket is among the top k, and the share
-- for which the ranking has any answer.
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
FROM answers;

-- name: report
-- The rankings, best first.
SELECT * FROM $hits ORDER BY hit_rate DESC, ranking, indirect_norm, alpha;
