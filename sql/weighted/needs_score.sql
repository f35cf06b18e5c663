-- Reads: found itemsets, item_needs.
-- Makes: them with their count over the least that any of their items needs. 1 passes.
WITH least_needs AS (
  SELECT m.key, min(n.needs) AS needs
  FROM (SELECT group_id, key, unnest(item_ids) AS item_id FROM $found) AS m
  JOIN $item_needs AS n USING (group_id, item_id)
  GROUP BY m.key
)
SELECT f.*, f.count / n.needs AS score
FROM $found AS f
JOIN least_needs AS n USING (key)
