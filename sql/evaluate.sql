-- How often a ranking foresees an item of a basket that was held out.

-- name: split_in_order
-- Each basket, and whether it is held out: every n-th in the order of their keys; or by time, the
-- last n-th. Baskets of one time stay together.
WITH keys AS (
  SELECT basket,
    min(moment) AS moment,  -- if $by_time
  FROM $lines
  WHERE basket IS NOT NULL
  GROUP BY basket
), numbered AS (
  SELECT *, row_number() OVER (
    ORDER BY CASE WHEN (SELECT count(TRY_CAST(CAST(basket AS VARCHAR) AS BIGINT)) = count(*) FROM keys)
      THEN TRY_CAST(CAST(basket AS VARCHAR) AS BIGINT) END, basket
  ) AS number
  FROM keys
)
SELECT basket, number,
  moment IS NOT NULL AND                                                                      -- if $by_time
    rank() OVER (ORDER BY moment NULLS LAST) * $n > count(moment) OVER () * ($n - 1) AS is_held_out  -- if $by_time
  number % $n = 0 AS is_held_out                                                              -- unless $by_time
FROM numbered;

-- name: part
-- The lines of the baskets that are held out, or of those that are not.
SELECT * FROM $lines WHERE basket IN (SELECT basket FROM $split WHERE is_held_out = $held_out);

-- name: questions
-- A question for each item of each held-out basket that has another.
SELECT * FROM (SELECT DISTINCT basket, item FROM $held_out WHERE trim(CAST(item AS VARCHAR)) <> '')
QUALIFY count(*) OVER (PARTITION BY basket) > 1;

-- name: hidden
-- The questions, with one item of each basket marked as hidden.
SELECT basket, item,
  row_number() OVER (PARTITION BY basket ORDER BY md5(number || ':' || item)) = 1 AS is_hidden
FROM $questions
JOIN $split USING (basket);

-- name: given
-- The items of each held-out basket that are not hidden.
SELECT basket, item FROM $hidden WHERE NOT is_hidden;

-- name: hidden_answers
-- Whether each hidden item is suggested, and whether anything is that is no mere filling.
SELECT q.basket, coalesce(bool_or(s.item = q.item), false) AS is_hit,
  coalesce(bool_or(s.score > 0 OR NOT $fills), false) AS is_answered
FROM $hidden AS q
LEFT JOIN $suggestions AS s ON s.basket = q.basket
WHERE q.is_hidden
GROUP BY q.basket;

-- name: by_weight
-- For every item, its partners of positive weight.
SELECT item, partner, row_number() OVER (PARTITION BY item ORDER BY weight DESC, partner) AS rank
FROM $partners
WHERE weight > 0;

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

-- name: answers
-- Given one item: whether another of its basket is among the top k, and whether the ranking has any.
SELECT q.basket, count(r.partner) > 0 AS is_answered, count(other.item) > 0 AS is_hit
FROM $questions AS q
LEFT JOIN (SELECT item, partner FROM $ranking WHERE rank <= $k) AS r ON r.item = q.item
LEFT JOIN $questions AS other ON other.basket = q.basket AND other.item = r.partner
GROUP BY q.basket, q.item;

-- name: hits
-- The shares of hits and of answers. One basket's questions are not independent, so the standard
-- error is taken over baskets.
WITH baskets AS (
  SELECT count(*) AS asked, count_if(is_hit) AS hits, count_if(is_answered) AS answered,
    sum(count_if(is_hit)) OVER () / sum(count(*)) OVER () AS rate
  FROM $answers
  GROUP BY basket
)
SELECT
  $name AS ranking, CAST($norm AS VARCHAR) AS indirect_norm, CAST($share AS DOUBLE) AS alpha,
  max(rate) AS hit_rate, sum(answered) / sum(asked) AS coverage, CAST(sum(asked) AS BIGINT) AS questions,
  sqrt(sum(pow(hits - rate * asked, 2))) / sum(asked) AS standard_error
FROM baskets;

-- name: report
-- The rankings, best first.
SELECT * FROM $hits ORDER BY hit_rate DESC, ranking, indirect_norm, alpha;
