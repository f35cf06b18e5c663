-- Reads: frequent.
-- Makes: how many pairs of a frequent itemset and a frequent item there are, if too many.
SELECT sum(itemsets * items) AS example
FROM (
  SELECT count(*) AS itemsets, sum(CASE WHEN len(item_ids) = 1 THEN 1 ELSE 0 END) AS items
  FROM $frequent
  GROUP BY group_id
)
HAVING sum(itemsets * items) > $most
