-- Reads: rules.
-- Makes: the rules between two items, with each item's partners ranked by confidence.
WITH direct AS (
  SELECT *, antecedent_items[1] AS item, consequent_items[1] AS partner
  FROM $rules
  WHERE size = 2 AND len(antecedent_items) = 1
)
SELECT
  $by,  -- if grouped
  item AS item,
  partner AS partner,
  antecedent AS item_label,
  consequent AS partner_label,
  count AS count,
  support AS support,
  confidence AS confidence,
  lift AS lift,
  CAST(row_number() OVER (
    PARTITION BY
      group_id,  -- if grouped
      item
    ORDER BY confidence DESC, partner
  ) AS BIGINT) AS rank,
  rule_id AS rule_id
FROM direct
JOIN $_group_names AS g USING (group_id)  -- if grouped
