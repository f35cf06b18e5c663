-- Reads: slice_counts, items, groups.
-- Makes: each item as an itemset, with the number of baskets that hold it.
WITH counts AS (
  SELECT group_id, item_id, CAST(sum(count) AS BIGINT) AS count, sum(line_count) AS line_count,
    CAST(sum(weight) AS BIGINT) AS weight,  -- if carried
  FROM $slice_counts
  GROUP BY group_id, item_id
)
SELECT c.*, i.code, xor(g.code, i.code) AS key, g.baskets
FROM counts AS c
JOIN $items AS i USING (item_id)
JOIN $groups AS g USING (group_id)
