-- Weighted rules.
--
-- With item weights, weighted support is a function of an itemset's weights times its support. It is
-- not downward closed, so the heaviest item leads, which bounds the weight of all that can follow.
-- With basket weights, it is the share of all weight in the itemset's baskets, and the engines carry
-- that sum beside each count.
--
--   A weighs 0.9 and B 0.1. In 20% of the baskets, AB scores 0.5 * 20% by the mean, more than B can.

-- name: item_score
-- Found itemsets with their weighted support: a function of their items' weights, times their support.
WITH weights AS (
  SELECT m.key, list_sort(list(w.number)) AS weights
  FROM (SELECT key, unnest(item_ids) AS item_id FROM $found) AS m
  JOIN $item_weights AS w USING (item_id)
  GROUP BY m.key
)
SELECT f.*,
  CASE $weighting
    WHEN 'mean' THEN list_sum(w.weights) / len(w.weights)
    WHEN 'max' THEN w.weights[len(w.weights)]
    WHEN 'sum' THEN list_sum(w.weights)
    WHEN 'itw' THEN list_product(w.weights) / list_sum(w.weights)
  END * f.count / g.baskets AS score
FROM $found AS f
JOIN weights AS w USING (key)
JOIN $groups AS g USING (group_id);

-- name: item_order
-- The items as classes. No itemset that starts with the heaviest has a greater mean or maximum, nor
-- a sum above max_size times it. Under ITW the lightest leads.
SELECT c.*, c.key AS class_id, w.number AS item_weight,
  CASE $weighting WHEN 'itw' THEN -w.number ELSE w.number END AS priority,
  0 AS closing,
  c.baskets / greatest(1e-200, CASE $weighting
    WHEN 'sum' THEN w.number * $longest
    WHEN 'itw' THEN w.number / (w.number + 1)
    ELSE w.number
  END) AS scale
FROM $item_counts AS c
JOIN $item_weights AS w USING (item_id);

-- name: anchors
-- The pairs as classes. No later item is heavier than the second, or under ITW lighter. A class's
-- scale is the baskets over the most that its itemsets can weigh, so count / scale bounds the score.
SELECT p.class_id, p.group_id,
  a.baskets / greatest(1e-200, CASE $weighting
    WHEN 'mean' THEN (a.item_weight + b.item_weight) / 2
    WHEN 'sum' THEN a.item_weight + b.item_weight * ($longest - 1)
    WHEN 'itw' THEN a.item_weight * b.item_weight / (a.item_weight + b.item_weight)
  END) AS scale
FROM $level AS p
JOIN $ranked AS a ON a.key = p.parent
JOIN $ranked AS b ON b.group_id = p.group_id AND b.item_id = p.item_id;

-- name: basket_score
-- Found itemsets with their baskets' share of all the weight.
SELECT f.*, f.weight / nullif(g.weight, 0) AS score
FROM $found AS f
JOIN $groups AS g USING (group_id);

-- name: basket_order
-- The items as classes that ask for no count: with basket weights, the weight is the bound.
SELECT *, key AS class_id, 0 AS priority, 0 AS closing, CAST(1 AS DOUBLE) AS scale
FROM $item_counts;

-- name: derived_weights
-- Each basket's weight from its distinct items: their mean for `warm`; for `sum` their sum, which no
-- itemset in the basket can exceed. Sorted, they add up the same in every run.
SELECT o.basket_id,
  list_sum(list_sort(list(w.number))) / CASE $weighting WHEN 'warm' THEN count(*) ELSE 1 END AS amount
FROM (SELECT DISTINCT basket_id, item_id FROM $slice) AS o
JOIN $item_weights AS w USING (item_id)
GROUP BY o.basket_id;

-- name: baskets
-- The baskets with weights in whole units, 2^60 or so to a group, so that sums are exact whatever
-- the engine or the order of the rows.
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
JOIN units AS u USING (group_id);

-- name: occurrences
-- The occurrences with their basket's weight.
SELECT o.*, b.weight
FROM $occurrences AS o
JOIN $baskets AS b ON b.basket_id = o.basket_id
ORDER BY o.basket_id  -- if $sliced
;

-- name: bad_basket_weights
-- Examples of baskets without one finite weight of at least 0 on every row.
SELECT 'basket ' || CAST(basket AS VARCHAR) || ': ' || CASE
    WHEN weighed_lines < line_count THEN 'NULL'
    WHEN lightest <> heaviest THEN lightest || ' and ' || heaviest
    ELSE CAST(lightest AS VARCHAR)
  END AS example
FROM $baskets
WHERE weighed_lines < line_count OR lightest <> heaviest OR NOT lightest BETWEEN 0 AND $most
ORDER BY basket
LIMIT 3;
