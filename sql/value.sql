-- Itemsets by value (high-utility itemsets): what an itemset's own lines are worth, in the baskets
-- that hold all of it.
--
-- That is not downward closed. But no itemset is worth more in a basket than the basket's positive
-- lines, so the engines carry that as the basket's weight, and the exact value is the score. The
-- kernel tightens the bound as it goes, to the items that may still join.

-- name: basket_bounds
-- The most that any itemset can be worth in each basket. Values round to eight decimals.
SELECT basket_id, sum(value) AS amount
FROM (
  SELECT * FROM (
    SELECT basket_id, sum(greatest(value, 0) + 1e-8) AS value FROM $slice GROUP BY basket_id, item_id
  )
  QUALIFY row_number() OVER (PARTITION BY basket_id ORDER BY value DESC) <= $max_size  -- if $max_size
)
GROUP BY basket_id;

-- name: order
-- The items as classes that ask for no count of their own.
SELECT *, key AS class_id, 0 AS priority, 0 AS closing, CAST(0 AS DOUBLE) AS scale FROM $item_counts;

-- name: score
-- Found itemsets with their value.
SELECT f.*, v.score
FROM $found AS f
JOIN (SELECT key, CAST(max(itemset_value) AS DOUBLE) AS score FROM $values GROUP BY key) AS v USING (key);
