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

-- name: patience
-- How many lines a search may read: a fixed number, and some passes over the pairs in the baskets, so
-- that data is not refused for being large.
SELECT $lines + $passes * coalesce(sum(pairs), 0) AS lines
FROM (SELECT pow(sum(count), 2) / max(baskets) AS pairs FROM $item_counts GROUP BY group_id);

-- name: too_laborious
-- A row if a level that is not the last has more lines to add up than that.
SELECT 'too many' AS example
FROM (SELECT sum(count * len(item_ids)) AS lines, max(len(item_ids)) AS size FROM $found) AS f, $patience AS p
WHERE f.lines > p.lines AND f.size < $max_size;
