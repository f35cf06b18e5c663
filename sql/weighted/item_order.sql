-- Reads: item_counts, item_weights.
-- Makes: the items as classes. The heaviest leads, so no itemset that starts with it has a greater
--   mean or maximum, nor a sum above max_size times it. Under ITW the lightest leads.
SELECT c.*, c.key AS class_id, w.number AS item_weight,
  CASE $weighting WHEN 'itw' THEN -w.number ELSE w.number END AS priority,
  0 AS closing,
  c.baskets / greatest(1e-200, CASE $weighting
    WHEN 'sum' THEN w.number * $longest
    WHEN 'itw' THEN w.number / (w.number + 1)
    ELSE w.number
  END) AS scale
FROM $item_counts AS c
JOIN $item_weights AS w USING (item_id)
