-- Reads: partial_indirect_rules, most_paths.
-- Makes: a row per pair of items with a path between them: the sum of the paths' confidences, over
--   their number or over the most that any pair has. Decimals add up the same in any order.
WITH sums AS (
  SELECT
    group_id,  -- if grouped
    item, partner, item_label, partner_label, count(*) AS paths,
    CAST(sum(CAST(confidence AS DECIMAL(18, 17))) AS DOUBLE) AS total
  FROM $partial_indirect_rules
  GROUP BY ALL
), normalised AS (
  SELECT s.*,
    s.total / s.paths AS confidence  -- unless by_most_paths
    s.total / m.paths AS confidence  -- if by_most_paths
  FROM sums AS s
  JOIN $_most_paths AS m ON true     -- if by_most_paths
    AND m.group_id = s.group_id      -- if by_most_paths if grouped
)
SELECT
  $by,  -- if grouped
  item AS item,
  partner AS partner,
  item_label AS item_label,
  partner_label AS partner_label,
  paths AS paths,
  confidence AS confidence
FROM normalised
JOIN $_group_names AS g USING (group_id)  -- if grouped
WHERE confidence >= $min_indirect_confidence * (1 - 1e-9)
