-- FP-Growth on a cluster, after Li, Wang, Zhang, Zhang and Chang (2008). Items go by labels, the
-- commonest first, and an itemset's last item leads it. A shard is a range of leaders, and one task
-- searches all that they lead. It needs the baskets that hold one of them, up to its last.
--
--   With the shards 1-2 and 3-5, the basket 1 2 4 6 goes to the first as 1 2, and to the second as 1 2 4.

-- name: parts
-- On a cluster: for each shard that has a leader in a basket, what it needs of that basket.
WITH baskets AS (
  SELECT list(d.label) AS labels,
    list_distinct(list(CASE WHEN d.leads THEN {'shard': d.shard, 'last': d.last_leader} END)) AS needs
  FROM $occurrences AS o
  JOIN $dealt AS d ON d.item_id = o.item_id
    AND d.group_id = o.group_id  -- if grouped
  GROUP BY o.basket_id
)
SELECT need.shard AS shard, list_filter(labels, lambda label: label <= need.last) AS labels
FROM (SELECT labels, unnest(needs) AS need FROM baskets);
