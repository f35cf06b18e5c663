-- The items to suggest for a basket, each with its reason.

-- name: plain(item, label)
-- A label without the item that tells it apart from others.
CASE WHEN ends_with($label, ' (' || CAST($item AS VARCHAR) || ')')
  THEN left($label, -length(CAST($item AS VARCHAR)) - 3) ELSE $label
END;

-- name: is_among(item, label, names)
-- Whether an option names an item.
list_contains(list_transform($names, lambda name: text_of(name)), text_of($item)) OR list_contains($names, plain($item, $label));

-- name: catalog
-- The model's items, each once, with their count in the group; and whether the run would suggest them.
WITH items AS (
  SELECT item_id, any_value(item) AS item, any_value(label) AS label,
    coalesce(sum(count) FILTER (WHERE group_id = $group_id), 0) AS count  -- if grouped
    sum(count) AS count                                                   -- unless grouped
  FROM $items
  GROUP BY item_id
)
SELECT *, count > 0
  AND NOT is_among(item, label, [$excluded])  -- if $excluded
  AND is_among(item, label, [$consequents])   -- if $consequents
  AS is_offered
FROM items;

-- name: groups
-- Each group's values as text.
SELECT group_id, [$texts] AS texts FROM $groups;

-- name: one_basket
-- Some items as lines.
SELECT 1 AS basket, CAST(unnest([$items]) AS VARCHAR) AS item;

-- name: spellings
-- Each distinct value in the baskets with the item that it is, or those that it is the label of.
WITH given AS (SELECT DISTINCT item, text_of(item) AS text FROM $lines WHERE item IS NOT NULL)
SELECT g.item, g.text AS name, coalesce(i.item_id, labelled.item_id) AS item_id,
  text_of(labelled.item) AS item_text
FROM given AS g
LEFT JOIN $catalog AS i ON text_of(i.item) = g.text
LEFT JOIN (SELECT item_id, item, unnest(list_distinct([label, plain(item, label)])) AS name FROM $catalog) AS labelled
  ON i.item_id IS NULL AND text_of(labelled.name) = g.text;

-- name: unknown
-- How many are not items of the model, and a few of them.
SELECT name, count(*) OVER () AS items FROM $spellings WHERE item_id IS NULL ORDER BY name LIMIT 3;

-- name: basket_items
-- The baskets' known items, with their ancestors if the model has a hierarchy.
SELECT l.basket,
  s.item_id              -- unless $ancestry
  a.ancestor_id AS item_id  -- if $ancestry
FROM $lines AS l
JOIN $spellings AS s ON s.item = l.item
JOIN $ancestry AS a ON a.item_id = s.item_id  -- if $ancestry
WHERE l.basket IS NOT NULL AND s.item_id IS NOT NULL;

-- name: held
-- The items that are in some basket.
SELECT * FROM $catalog WHERE item_id IN (SELECT item_id FROM $basket_items);

-- name: applicable
-- The rules that start with one of them, and lead to one item.
SELECT $group_id AS group_id, r.rule_id, r.size, r.antecedent_items, r.confidence, h.item, r.antecedent AS item_label,
  r.consequent_items[1] AS partner, r.consequent AS partner_label
FROM $rules AS r
JOIN $held AS h ON h.item = r.antecedent_items[1]
WHERE len(r.consequent_items) = 1
  AND r.group_id = $group_id  -- if grouped
;

-- name: first_hops
-- Those of them that are between two items.
SELECT * FROM $applicable WHERE size = 2;

-- name: evidence
-- Every reason to suggest a partner: the items that a basket must hold, the rarest of them first,
-- and the confidence that follows. Among a partner's, a higher id is stronger.
WITH direct AS (
  SELECT c.rule_id, c.partner, c.confidence, c.item_label || ' => ' || c.partner_label AS reason,
    arg_min(i.item_id, i.count) AS rarest, list(i.item_id) AS needs
  FROM (SELECT *, unnest(antecedent_items) AS needed FROM $applicable) AS c
  JOIN $held AS i ON i.item = c.needed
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
  JOIN $catalog AS i USING (item)
)
SELECT
  row_number() OVER (ORDER BY r.score, r.is_direct, -len(r.needs), r.reason DESC) AS id,
  i.item_id AS partner_id, r.* EXCLUDE (partner)
FROM reasons AS r
JOIN $catalog AS i ON i.item = r.partner
WHERE r.score > 0;

-- name: of_rules
-- That, for the kernel. A score is the best direct part plus the best indirect one.
SELECT rarest AS item_id, partner_id, score, CASE WHEN is_direct THEN 1 ELSE 2 END AS part,
  CAST(id AS DOUBLE) AS strength, needs, id
FROM $evidence
ORDER BY rarest;

-- name: of_partners
-- In that form, the partners of the items that some basket holds. Their weights add up.
SELECT item_id, partner_id, weight AS score, 0 AS part, weight AS strength, CAST([] AS BIGINT[]) AS needs, item_id AS id
FROM $partner_weights
WHERE group_id = $group_id AND item_id IN (SELECT item_id FROM $basket_items)
  AND partner_id IN (SELECT item_id FROM $catalog WHERE is_offered)
ORDER BY item_id;

-- name: of_nothing
-- No evidence.
SELECT 0 AS item_id, 0 AS partner_id, 0e0 AS score, 0 AS part, 0e0 AS strength, [0] AS needs, 0 AS id LIMIT 0;

-- name: popular
-- The items to fill a short list with, the commonest first.
SELECT item_id FROM $catalog WHERE is_offered AND $fill ORDER BY count DESC, item_id;

-- name: last_id
-- The highest id of an item.
SELECT coalesce(max(item_id), 0) AS item_id FROM $catalog;

-- name: lists
-- Each basket with a number and its items. Item 0 is none, so that a basket without a known one counts.
SELECT basket, row_number() OVER (ORDER BY basket) - 1 AS number, list_sort(list(item_id)) AS items
FROM (
  SELECT basket, item_id FROM $basket_items
  UNION ALL SELECT DISTINCT basket, 0 FROM $lines WHERE basket IS NOT NULL
)
GROUP BY basket;

-- name: suggestions
-- The kernel's choices, each with its reason: a rule, a path, or the basket's item that adds the most.
SELECT b.basket, k.number, k.rank, i.item, i.label, k.score,
  coalesce(e.reason, 'popular') AS reason                     -- if $evidence
  coalesce(e.label || ' => ' || i.label, 'popular') AS reason  -- unless $evidence
FROM $kernel_rows AS k
JOIN $lists AS b USING (number)
JOIN $catalog AS i ON i.item_id = k.item_id
LEFT JOIN $evidence AS e ON e.id = k.id      -- if $evidence
LEFT JOIN $catalog AS e ON e.item_id = k.id  -- unless $evidence
;

-- name: shown
-- In order.
SELECT
  basket,  -- if $several_baskets
  rank, item, label, score, reason
FROM $suggestions
ORDER BY number, rank;
