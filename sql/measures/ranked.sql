-- Reads: the items as classes, limits.
-- Makes: the items that can be in a larger itemset, ranked. The item of highest rank leads an
--   itemset: first by the measure's priority, then the rarest. The others follow by position,
--   highest first. An item too rare to lead is kept if a class that it could extend asks for no
--   more than its count.
WITH judged AS (
  SELECT c.*, l.min_count,
    c.priority = 1 AND  -- if chosen_lead
    c.count >= l.min_count AS leads,
    l.min_weight,  -- if carried
  FROM $classes AS c
  JOIN $limits AS l USING (class_id)
  WHERE c.count >= (SELECT min(min_count) FROM $limits)
    AND c.weight >= l.min_weight  -- if carried
  QUALIFY row_number() OVER (                                                   -- if commonest
    PARTITION BY c.group_id ORDER BY c.count DESC, c.item_id) <= $commonest     -- if commonest
), kept AS (
  SELECT * FROM judged
  QUALIFY count >= min(CASE WHEN leads THEN min_count END) OVER (
    PARTITION BY group_id ORDER BY priority DESC, count, item_id DESC
  )
), ranked AS (
  SELECT *,
    CAST(row_number() OVER (ORDER BY group_id, priority, count DESC, item_id) AS INTEGER) AS rank
  FROM kept
)
SELECT *,
  CAST(row_number() OVER (ORDER BY closing DESC, rank) AS INTEGER) AS position  -- if anchored
  rank AS position                                                             -- unless anchored
FROM ranked
