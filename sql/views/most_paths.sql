-- Reads: partial_indirect_rules.
-- Makes: the most paths between any two items. Stored, so that a question about one item need not
--   look at all the others.
SELECT
  group_id,  -- if grouped
  max(paths) AS paths
FROM (
  SELECT
    group_id,  -- if grouped
    item, partner, count(*) AS paths
  FROM $partial_indirect_rules
  GROUP BY ALL
)
GROUP BY group_id  -- if grouped
