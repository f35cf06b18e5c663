-- What the report shows. Its lists all have one form, so that they are cut and sent in one way: the
-- items on an "if" and a "then" side, a "group", and figures. Rows of low "precedence" are kept first,
-- and they are shown by "merit" and "id".

-- name: kept
-- The rows of a list that there is room for.
SELECT * FROM $rows ORDER BY "precedence", "merit" DESC, "id" LIMIT $most;

-- name: ids_of(rows, side, items)
-- The ids of the items on one side of each row, in the same order.
SELECT m."place", list(i.id ORDER BY m.at) AS ids
FROM (SELECT "place", unnest($side) AS item, generate_subscripts($side, 1) AS at FROM $rows) AS m
JOIN $items AS i ON same_item(i.item, m.item)
GROUP BY m."place";

-- name: numbered
-- Those rows, each with its place.
SELECT * EXCLUDE ("precedence", "merit", "id"), row_number() OVER (ORDER BY "merit" DESC, "id") AS "place" FROM $kept;

-- name: sent
-- And with their items as ids.
SELECT r.* EXCLUDE ("if", "then", "place"), a.ids AS "if", coalesce(c.ids, []) AS "then"
FROM $numbered AS r
JOIN ids_of($numbered, "if", $items) AS a ON a."place" = r."place"
LEFT JOIN ids_of($numbered, "then", $items) AS c ON c."place" = r."place"
ORDER BY r."place";

-- name: left_out
-- For each item, how many of its rows there was no room for.
SELECT i.id, sum(m.rows) AS "rows"
FROM (
  SELECT item, count(*) AS rows FROM (SELECT unnest(list_concat("if", "then")) AS item FROM $rows) GROUP BY item
  UNION ALL
  SELECT unnest(list_concat("if", "then")), -1 FROM $kept
) AS m
JOIN $items AS i ON same_item(i.item, m.item)
GROUP BY i.id
HAVING sum(m.rows) > 0;

-- name: stock
-- Each item in each group. Only an item that is kept as an itemset has a value.
SELECT [i.item] AS "if", [i.item][:0] AS "then", i.group_id AS "group", i.count,
  0 AS "precedence", i.count AS "merit", {'item': i.item_id, 'group': i.group_id} AS "id",
  CAST(i.valid_from AS VARCHAR) AS "from", CAST(i.valid_to AS VARCHAR) AS "to",  -- if lifespan
  round(s.value, 2) AS value,  -- if valued
FROM $items AS i
LEFT JOIN (SELECT group_id, items[1] AS item, value FROM $itemsets WHERE size = 1) AS s  -- if valued
  ON s.group_id = i.group_id AND same_item(s.item, i.item)                               -- if valued
;

-- name: items
-- All the items, each once, under a name that no other has; the commonest first.
WITH items AS (
  SELECT item_id AS id, any_value(item) AS item, any_value(label) AS label, CAST(sum(count) AS BIGINT) AS count,
    any_value([$facts]) AS facts,  -- if $facts
  FROM $items
  GROUP BY item_id
)
SELECT * REPLACE (CASE WHEN count(*) OVER (PARTITION BY label) > 1 THEN label || ' (' || item || ')' ELSE label END AS label)
FROM items;

-- name: item_list
-- The same for the page.
SELECT * EXCLUDE (item), CAST(item AS VARCHAR) AS code FROM $items ORDER BY count DESC, id;

-- name: group_value
-- One of a group's values, as a part of its name.
coalesce(nullif(CAST($column AS VARCHAR), ''), '(none)');

-- name: group_names
-- Each group's name and size.
SELECT group_id AS "id", concat_ws(', ', $by) AS "name", baskets, min_count AS "least" FROM $groups ORDER BY group_id;

-- name: rules
-- Rules of two items are kept first, each item's best before any item's next. A rule's value is that
-- of its own items' lines.
WITH placed AS (
  SELECT *, least(
    row_number() OVER (PARTITION BY group_id, antecedent_items[1] ORDER BY leverage DESC, rule_id),
    row_number() OVER (PARTITION BY group_id, consequent_items[1] ORDER BY leverage DESC, rule_id)
  ) AS "its place" FROM $rules WHERE size = 2
  UNION ALL
  SELECT *, NULL FROM $rules WHERE size > 2
)
SELECT r.antecedent_items AS "if", r.consequent_items AS "then", r.group_id AS "group",
  r."its place" AS "precedence", r.leverage AS "merit", r.rule_id AS "id",
  r.count, r.antecedent_count AS "of", r.lift,
  CAST(r.valid_from AS VARCHAR) AS "from", CAST(r.valid_to AS VARCHAR) AS "to",  -- if lifespan
  r.weighted_support AS "weighted",                                              -- if weighted
  round(r.antecedent_value + r.consequent_value, 2) AS value,                    -- if valued
  r.customers,                                                                   -- if has_customers
  coalesce(n.count, 0) AS "anonymous",                                           -- if $anonymous
FROM placed AS r
LEFT JOIN $anonymous AS n ON n.key = key_in(r.rule_id)  -- if $anonymous
;

-- name: itemsets
-- For a model without rules.
SELECT items AS "if", items[:0] AS "then", group_id AS "group",
  size = 1 AS "precedence", {'several': size > 1, 'count': count} AS "merit", itemset_id AS "id", count, support,
  round(value, 2) AS value,  -- if valued
FROM $itemsets;

-- name: findings
-- Likewise, each item's best are kept first.
SELECT [f.item] AS "if", [f.partner] AS "then", f.group_id AS "group",
  least(
    row_number() OVER (PARTITION BY f.group_id, f.item ORDER BY f.rank),
    row_number() OVER (PARTITION BY f.group_id, f.partner ORDER BY f.rank)
  ) AS "precedence",
  {'rank': -f.rank, 'score': f.score} AS "merit", f.rule_id AS "id",
  f.count, f.count + f.missed_baskets AS "of", f.expected,
  round(f.pair_value, 2) AS value, round(f.excess_value, 2) AS "extra",  -- if valued
  f.customers,                                                           -- if has_customers
  coalesce(n.count, 0) AS "anonymous",                                   -- if $anonymous
FROM $findings AS f
LEFT JOIN $anonymous AS n ON n.key = key_in(f.rule_id)  -- if $anonymous
;

-- name: families
-- Each with all its members.
SELECT items AS "if", items[:0] AS "then", group_id AS "group",
  rank AS "precedence", {'rank': -rank, 'excess': excess} AS "merit", {'family': family_id, 'group': group_id} AS "id",
  family_id AS "family", excess,
  round(value, 2) AS value,  -- if valued
FROM $families;

-- name: bundles
-- Three items a row.
SELECT items AS "if", items[:0] AS "then", group_id AS "group",
  rank AS "precedence", {'rank': -rank, 'score': score} AS "merit", itemset_id AS "id", count, expected,
  round(value, 2) AS value,  -- if valued
FROM $bundles;

-- name: substitutes
-- Their customers are all known ones.
SELECT [item] AS "if", [partner] AS "then", group_id AS "group",
  rank AS "precedence", -rank AS "merit", group_id AS "id", count, expected, customers
FROM $substitutes;

-- name: sequences
-- The directed ones are kept first.
SELECT items AS "if", items[:0] AS "then", group_id AS "group",
  NOT is_directed AS "precedence", {'directed': is_directed, 'rank': -rank} AS "merit", group_id AS "id",
  count, reverse_count AS "reverse", confidence, in_order AS "inOrder", is_directed AS "directed"
FROM $sequences;

-- name: negative
-- Rules with a negated side.
SELECT antecedent_items AS "if", consequent_items AS "then", group_id AS "group",
  0 AS "precedence", chi_square AS "merit", rule_id AS "id", form, count, confidence
FROM $negative_rules;

-- name: next
-- A next purchase stands out by the findings' test, among all the pairs of items that are common enough.
SELECT [n.item] AS "if", [n.partner] AS "then", n.group_id AS "group",
  0 AS "precedence", n.count - n.expected AS "merit", {'group': n.group_id, 'item': n.item, 'partner': n.partner} AS "id",
  n.count, n.occasions AS "of", n.expected,
  surprise(n.count, n.expected) >= ln(pow(k.items, 2) / $significance) AS "standsOut"
FROM $next_rules AS n
JOIN (SELECT group_id, count(*) AS items FROM $items GROUP BY group_id) AS k ON k.group_id = n.group_id;

-- name: partners
-- Each item's weightiest partners are kept first.
SELECT [item] AS "if", [partner] AS "then", group_id AS "group",
  row_number() OVER (PARTITION BY group_id, item ORDER BY abs(weight) DESC, partner) AS "precedence",
  weight AS "merit", {'group': group_id, 'item': item, 'partner': partner} AS "id", weight
FROM $partners;

-- name: commonest
-- The rows about the commonest items.
SELECT * FROM $rows WHERE item IN (SELECT item FROM $items ORDER BY count DESC, id LIMIT $most);

-- name: indirect
-- Pages that go together by way of a third.
SELECT [item] AS "if", [partner] AS "then", group_id AS "group",
  row_number() OVER (PARTITION BY group_id, item ORDER BY confidence DESC, partner) AS "precedence",
  confidence AS "merit", {'group': group_id, 'item': item, 'partner': partner} AS "id", confidence
FROM $indirect_rules;

-- name: trends
-- The itemsets that have a trend. Items are kept first, and then pairs.
SELECT items AS "if", items[:0] AS "then", group_id AS "group",
  len(items) AS "precedence", count AS "merit", key AS "id", group_id, key
FROM $counted;

-- name: with_counts
-- Those that are kept, with their counts.
SELECT k.* EXCLUDE (group_id, key), t.counts FROM $kept AS k JOIN $trends AS t ON t.key = k.key;

-- name: by_group
-- Each compared rule in every group.
WITH sides AS (
  SELECT rule_key, any_value(antecedent_items) AS "if", any_value(consequent_items) AS "then", min(size) > 2 AS "precedence"
  FROM $rules GROUP BY rule_key
), figures AS (
  SELECT rule_key, sum(count) AS "merit", list(count ORDER BY group_id) AS "counts",
    list(antecedent_count ORDER BY group_id) AS "of", list(verdict ORDER BY group_id) AS "verdicts"
  FROM $group_differences GROUP BY rule_key
)
SELECT s.* EXCLUDE (rule_key), f.* EXCLUDE (rule_key), s.rule_key AS "id" FROM sides AS s JOIN figures AS f USING (rule_key);

-- name: changes
-- The rules that changed beyond chance or, in format 1, came or went. A gone rule's items may be gone
-- too, so these go by their labels.
SELECT antecedent, consequent, coalesce(verdict, change) AS "change", count(*) OVER () AS "total",
  concat_ws(', ', $by) AS "groupName",  -- if grouped
  previous_confidence AS "before", previous_count AS "countBefore", previous_antecedent_count AS "ofBefore",
  previous_confidence_at_most AS "atMost", previous_count_at_most AS "countAtMost",
  confidence AS "now", count, antecedent_count AS "of"
FROM $rule_changes
WHERE coalesce(verdict, change) IN ('stronger', 'weaker', 'new', 'gone')
ORDER BY abs(coalesce(count, 0) - coalesce(previous_count, previous_count_at_most, 0)) DESC, rule_id
LIMIT $most;
