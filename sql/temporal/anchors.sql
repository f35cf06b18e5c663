-- Reads: level 2, lifespans.
-- Makes: the pairs as classes, if their window is long enough. Its baskets are the scale.
SELECT p.class_id, p.group_id,
  CAST(least(a.baskets_through, b.baskets_through) - a.baskets_before AS DOUBLE) AS scale
FROM $level AS p
JOIN $lifespans AS a ON a.group_id = p.group_id AND a.item_id = p.item_ids[1]
JOIN $lifespans AS b ON b.group_id = p.group_id AND b.item_id = p.item_id
WHERE least(a.last, b.last) - a.first + 1 >= a.min_duration
