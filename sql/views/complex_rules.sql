-- Reads: pairs, indirect_rules.
-- Makes: a row per pair with a direct or an indirect rule, weighing the two by alpha, and ranked
--   within its item. Rounding keeps floating point from deciding a tie.
WITH parts AS (
  SELECT
    group_id,  -- if grouped
    item, partner, item_label, partner_label, confidence AS direct, 0 AS indirect
  FROM $pairs
  UNION ALL
  SELECT
    group_id,  -- if grouped
    item, partner, item_label, partner_label, 0, confidence
  FROM $indirect_rules
), merged AS (
  SELECT
    group_id,  -- if grouped
    item, partner, item_label, partner_label, max(direct) AS direct, max(indirect) AS indirect,
    $alpha * max(direct) + (1 - $alpha) * max(indirect) AS confidence
  FROM parts
  GROUP BY ALL
)
SELECT
  $by,  -- if grouped
  item AS item,
  partner AS partner,
  item_label AS item_label,
  partner_label AS partner_label,
  direct AS direct_confidence,
  indirect AS indirect_confidence,
  confidence AS confidence,
  CAST(row_number() OVER (
    PARTITION BY
      group_id,  -- if grouped
      item
    ORDER BY round(confidence, 12) DESC, partner
  ) AS BIGINT) AS rank
FROM merged
JOIN $_group_names AS g USING (group_id)  -- if grouped
