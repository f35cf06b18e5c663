-- Reads: item_counts, item_supports.
-- Makes: the count that each item's own minimum support comes to.
SELECT c.*,
  greatest(1, $count_of_listed) AS needs                    -- if item_supports
  greatest(1, $count_of_share, $count_of_support) AS needs  -- unless item_supports
FROM $item_counts AS c
JOIN $item_supports AS s USING (item_id)  -- if item_supports
