-- Reads: a slice of the occurrences, item_weights.
-- Makes: each basket's weight from its distinct items: their mean for `warm`; for `sum` their sum,
--   which no itemset in the basket can exceed. Sorted, they add up the same in every run.
SELECT o.basket_id,
  list_sum(list_sort(list(w.number))) / CASE $weighting WHEN 'warm' THEN count(*) ELSE 1 END AS amount
FROM (SELECT DISTINCT basket_id, item_id FROM $slice) AS o
JOIN $item_weights AS w USING (item_id)
GROUP BY o.basket_id
