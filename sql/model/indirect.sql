-- Indirect rules, after Kazienko: two items can be related because each goes with a third. These
-- need only `pairs`, so they can change without a new run.

-- name: partial
-- A row per path item -> via -> partner, with the product of its two confidences.
SELECT
  a.group_id, a.item,
  a.partner AS via,
  b.partner, a.item_label,
  a.partner_label AS via_label,
  b.partner_label,
  a.confidence * b.confidence AS confidence
FROM $first_hops AS a
JOIN $pairs AS b ON b.group_id = a.group_id AND same_item(b.item, a.partner) AND NOT same_item(b.partner, a.item);

-- name: most_paths
-- The most paths between any two items. Stored, so that a question about one item need not look at
-- all the others.
SELECT group_id, max(paths) AS paths
FROM (
  SELECT group_id, item, partner, exact(item) AS exact_item, exact(partner) AS exact_partner, count(*) AS paths
  FROM $paths
  GROUP BY ALL
)
GROUP BY group_id;

-- name: complete
-- A row per pair of items with a path between them: the sum of the paths' confidences, over their
-- number or over the most that any pair has. Decimals add up the same in any order.
WITH sums AS (
  SELECT group_id, item, partner, exact(item) AS exact_item, exact(partner) AS exact_partner,
    item_label, partner_label, count(*) AS paths,
    CAST(sum(CAST(confidence AS DECIMAL(18, 17))) AS DOUBLE) AS total
  FROM $partial_indirect_rules
  GROUP BY ALL
), normalised AS (
  SELECT s.*,
    s.total / s.paths AS confidence  -- unless $by_most
    s.total / m.paths AS confidence  -- if $by_most
  FROM sums AS s
  JOIN $_most_paths AS m ON true     -- if $by_most
    AND m.group_id = s.group_id      -- if $by_most if grouped
)
SELECT
  group_id, item, partner, item_label, partner_label, paths, confidence
FROM normalised
WHERE confidence >= $min_indirect_confidence * (1 - 1e-9);

-- name: complex
-- A row per pair with a direct or an indirect rule, weighing the two by alpha, and ranked within its
-- item. Rounding keeps floating point from deciding a tie.
WITH parts AS (
  SELECT group_id, item, partner, item_label, partner_label, confidence AS direct, 0 AS indirect
  FROM $pairs
  UNION ALL
  SELECT group_id, item, partner, item_label, partner_label, 0, confidence
  FROM $indirect_rules
), merged AS (
  SELECT group_id, item, partner, exact(item) AS exact_item, exact(partner) AS exact_partner,
    item_label, partner_label, max(direct) AS direct, max(indirect) AS indirect,
    $alpha * max(direct) + (1 - $alpha) * max(indirect) AS confidence
  FROM parts
  GROUP BY ALL
)
SELECT
  group_id, item, partner, item_label, partner_label,
  direct AS direct_confidence,
  indirect AS indirect_confidence,
  confidence,
  CAST(row_number() OVER (
    PARTITION BY group_id, item, exact_item ORDER BY round(confidence, 12) DESC, exact_partner, partner
  ) AS BIGINT) AS rank
FROM merged;
