-- A minimum support per item (MSApriori): an itemset needs the lowest among its items.

-- name: listed_needs
-- The count that each item's listed support comes to.
SELECT c.*, greatest(1, least_count(s.number, c.baskets)) AS needs
FROM $item_counts AS c
JOIN $item_supports AS s USING (item_id);

-- name: relative_needs
-- The count that each item needs, as a share of its own.
SELECT *, greatest(1, least_count($share, count), least_count($min_support, baskets)) AS needs
FROM $item_counts;

-- name: order
-- The items as classes. The one that needs least leads, and sets the count for its class.
SELECT c.*, c.key AS class_id, -n.needs AS priority, 0 AS closing, CAST(n.needs AS DOUBLE) AS scale
FROM $item_counts AS c
JOIN $item_needs AS n USING (group_id, item_id);

-- name: score
-- Found itemsets with their count over the least that any of their items needs. 1 passes.
WITH least_needs AS (
  SELECT m.key, min(n.needs) AS needs
  FROM (SELECT group_id, key, unnest(item_ids) AS item_id FROM $found) AS m
  JOIN $item_needs AS n USING (group_id, item_id)
  GROUP BY m.key
)
SELECT f.*, f.count / n.needs AS score
FROM $found AS f
JOIN least_needs AS n USING (key);
