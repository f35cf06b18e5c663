-- Reads: pairs: the first hops, and all of them.
-- Makes: a row per path item -> via -> partner, with the product of its two confidences.
SELECT
  $by,  -- if grouped
  a.item AS item,
  a.partner AS via,
  b.partner AS partner,
  a.item_label AS item_label,
  a.partner_label AS via_label,
  b.partner_label AS partner_label,
  a.confidence * b.confidence AS confidence
FROM $first_hops AS a
JOIN $pairs AS b ON b.item = a.partner AND b.partner <> a.item
  AND b.group_id = a.group_id                        -- if grouped
JOIN $_group_names AS g ON g.group_id = a.group_id  -- if grouped
