-- Reads: rules, indirect and partial rules, the stored items and their counts.
-- Makes: every reason to suggest a partner: the items that a basket must hold, the rarest of them
--   first, and the confidence that follows. Among a partner's, a higher id is stronger.
WITH conditions AS (
  SELECT rule_id, size, antecedent, consequent, confidence, consequent_items[1] AS partner,
    unnest(antecedent_items) AS item
  FROM $rules
  WHERE len(consequent_items) = 1
    AND group_id = $group_id  -- if grouped
), direct AS (
  SELECT c.rule_id, c.partner, c.confidence, c.antecedent || ' => ' || c.consequent AS reason,
    arg_min(i.item_id, n.count) AS rarest, list(i.item_id) AS needs
  FROM conditions AS c
  JOIN (SELECT * FROM $_items WHERE item_id IN (SELECT item_id FROM $basket_items)) AS i USING (item)
  JOIN $_item_counts AS n ON n.item_id = i.item_id AND n.group_id = $group_id
  GROUP BY ALL
  HAVING count(*) = any_value(c.size) - 1
), best_paths AS (
  SELECT item, partner, item_label || ' => ' || via_label || ' => ' || partner_label AS reason
  FROM $partial_indirect_rules
  QUALIFY row_number() OVER (PARTITION BY item, partner ORDER BY confidence DESC, via) = 1
), reasons AS (
  SELECT partner, true AS is_direct, $alpha * confidence AS score, reason, rarest, needs FROM direct
  UNION ALL
  SELECT r.partner, false, (1 - $alpha) * r.confidence, p.reason, i.item_id, [i.item_id]
  FROM $indirect_rules AS r
  JOIN best_paths AS p USING (item, partner)
  JOIN $_items AS i USING (item)
)
SELECT
  CAST(row_number() OVER (ORDER BY r.score, r.is_direct, -len(r.needs), r.reason DESC) AS INTEGER) AS id,
  i.item_id AS partner_id, i.item, i.label, r.* EXCLUDE (partner)
FROM reasons AS r
JOIN $_items AS i ON i.item = r.partner
WHERE r.score > 0
