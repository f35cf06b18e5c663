-- Reads: level 2, ranked.
-- Makes: the pairs as classes. No later item is heavier than the second, or under ITW lighter.
SELECT p.class_id, p.group_id,
  a.baskets / greatest(1e-200, CASE $weighting
    WHEN 'mean' THEN (a.item_weight + b.item_weight) / 2
    WHEN 'sum' THEN a.item_weight + b.item_weight * ($longest - 1)
    WHEN 'itw' THEN a.item_weight * b.item_weight / (a.item_weight + b.item_weight)
  END) AS scale
FROM $level AS p
JOIN $ranked AS a ON a.key = p.parent
JOIN $ranked AS b ON b.group_id = p.group_id AND b.item_id = p.item_id
