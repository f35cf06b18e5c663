-- Reads: found itemsets, lifespans.
-- Makes: those whose window, the intersection of their items' lifespans, is long enough, with
--   their support in that window as the score.
WITH windows AS (
  SELECT m.key, max(s.first) AS first, min(s.last) AS last,
    max(s.valid_from) AS valid_from, min(s.valid_to) AS valid_to,
    min(s.baskets_through) - max(s.baskets_before) AS baskets
  FROM (SELECT group_id, key, unnest(item_ids) AS item_id FROM $found) AS m
  JOIN $lifespans AS s USING (group_id, item_id)
  GROUP BY m.key
  HAVING bool_and(s.is_eligible) AND min(s.last) - max(s.first) + 1 >= max(s.min_duration)
)
SELECT f.*, w.first, w.last, w.valid_from, w.valid_to, w.baskets, f.count / w.baskets AS score
FROM $found AS f
JOIN windows AS w USING (key)
