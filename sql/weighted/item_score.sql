-- Reads: found itemsets, item_weights, groups.
-- Makes: them with their weighted support: a function of their items' weights, times support.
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
JOIN $groups AS g USING (group_id)
