-- What the report shows. Each list is cut to the strongest rows, and items go by their ids.

-- name: items
-- The items, each once, under a name that no other has.
WITH items AS (
  SELECT item_id AS id, any_value(item) AS item, any_value(label) AS label, CAST(sum(count) AS BIGINT) AS count,
    CAST(min(valid_from) AS VARCHAR) AS "from", CAST(max(valid_to) AS VARCHAR) AS "to",  -- if lifespan
  FROM $items
  GROUP BY item_id
)
SELECT * REPLACE (CASE WHEN count(*) OVER (PARTITION BY label) > 1 THEN label || ' (' || item || ')' ELSE label END AS label)
FROM items;

-- name: item_list
-- Those that the page mentions.
SELECT * EXCLUDE (item), CAST(item AS VARCHAR) AS code FROM $items WHERE id IN (SELECT unnest([$ids])) ORDER BY count DESC, id;

-- name: group_value
-- One of a group's values, as a part of its name.
coalesce(nullif(CAST($column AS VARCHAR), ''), '(none)');

-- name: group_names
-- Each group's name.
SELECT group_id AS id, concat_ws(', ', $by) AS name FROM $groups ORDER BY group_id;

-- name: best_findings
-- The first findings of each group.
SELECT * FROM $findings ORDER BY rank, score DESC, rule_id LIMIT $most;

-- name: chosen
-- The strongest rules; each item's best two in either direction; and those of the findings.
SELECT * FROM (
  SELECT * FROM $strongest
  UNION ALL
  SELECT * FROM $rules WHERE size = 2 AND rule_id IN (SELECT rule_id FROM $findings)  -- if $findings
  UNION ALL                                                                           -- if $findings
  (
    SELECT * FROM $rules WHERE size = 2
    QUALIFY row_number() OVER (PARTITION BY antecedent_items ORDER BY leverage DESC, rule_id) <= 2
      OR row_number() OVER (PARTITION BY consequent_items ORDER BY leverage DESC, rule_id) <= 2
    ORDER BY leverage DESC, rule_id LIMIT $most
  )
)
QUALIFY row_number() OVER (PARTITION BY rule_id) = 1;

-- name: ids_of(rows, items)
-- The ids of each row's `members`.
SELECT m.id, list_sort(list(i.id)) AS ids
FROM (SELECT id, unnest(members) AS item FROM $rows) AS m
JOIN $items AS i ON i.item = m.item
GROUP BY m.id;

-- name: rules
-- Each rule as the page wants it. Its value is that of its own items' lines.
WITH lefts AS (SELECT rule_id AS id, antecedent_items AS members FROM $rules),
rights AS (SELECT rule_id AS id, consequent_items AS members FROM $rules)
SELECT r.rule_id AS id, a.ids AS "if", c.ids AS "then", r.count, r.support, r.confidence, r.lift,
  CAST(r.valid_from AS VARCHAR) AS "from", CAST(r.valid_to AS VARCHAR) AS "to",  -- if lifespan
  r.group_id AS "group",                                                         -- if grouped
  r.antecedent_value + r.consequent_value AS value,                              -- if valued
  r.customers,                                                                   -- if has_customers
FROM $rules AS r
JOIN ids_of(lefts, $items) AS a ON a.id = r.rule_id
JOIN ids_of(rights, $items) AS c ON c.id = r.rule_id
ORDER BY r.leverage DESC, r.rule_id;

-- name: itemsets
-- Of a model without rules, the commonest itemsets.
WITH chosen AS (SELECT *, itemset_id AS id, items AS members FROM $itemsets ORDER BY size = 1, count DESC, itemset_id LIMIT $most)
SELECT m.ids AS "if", CAST([] AS BIGINT[]) AS "then", s.count, s.support,
  s.group_id AS "group",  -- if grouped
  s.value,                -- if valued
FROM chosen AS s
JOIN ids_of(chosen, $items) AS m ON m.id = s.id
ORDER BY s.size = 1, s.count DESC, s.id;

-- name: findings
-- What findings add to their rules.
SELECT rule_id AS id, rank, expected, adjusted_lift AS times, missed_baskets AS missed,
  value_at_stake AS stake,  -- if valued
FROM $findings
ORDER BY rank, score DESC, rule_id;

-- name: trends
-- The share of baskets with each rule's items in every period, best rules first, as far as there is room.
SELECT p.rule_id AS id, list(CAST(p.period AS VARCHAR) ORDER BY p.period) AS x,
  list(round(p.support, 5) ORDER BY p.period) AS y
FROM $rule_periods AS p
JOIN $rules AS r USING (rule_id)
GROUP BY p.rule_id, r.leverage, r.size
QUALIFY sum(count(*)) OVER (ORDER BY r.size > 2, r.leverage DESC, p.rule_id) <= $points;

-- name: by_group
-- The best rules in every group that has their figures, under the id that they have in one.
WITH keys AS (
  SELECT rule_key, min(rule_id) AS id FROM $rules GROUP BY ALL
  ORDER BY min(size) > 2, sum(leverage) DESC, id LIMIT (SELECT $points // count(*) FROM $groups)
)
SELECT k.id, list({
  'group': g.group_id, 'count': g.count, 'of': g.antecedent_count, 'confidence': g.confidence,
  'verdict': g.verdict,  -- unless lifespan
} ORDER BY g.group_id) AS "rows"
FROM $figures AS g
JOIN keys AS k USING (rule_key)
GROUP BY k.id;

-- name: changes
-- The rules that changed beyond chance or, in format 1, came or went.
SELECT antecedent, consequent, previous_confidence AS before, confidence, count, previous_count, count(*) OVER () AS total,
  concat_ws(', ', $by) AS "groupName",  -- if grouped
  coalesce(verdict, change) AS change
FROM $rule_changes
WHERE coalesce(verdict, change) IN ('stronger', 'weaker', 'new', 'gone')
ORDER BY abs(coalesce(count, 0) - coalesce(previous_count, 0)) DESC, rule_id
LIMIT $most;

-- name: next
-- The next purchases that habits explain least.
SELECT [a.id] AS "if", [b.id] AS "then", n.count, n.confidence, n.expected, n.adjusted_lift AS times, count(*) OVER () AS total,
  n.group_id AS "group",  -- if grouped
FROM $next_rules AS n
JOIN $items AS a ON a.item = n.item
JOIN $items AS b ON b.item = n.partner
ORDER BY n.count - n.expected DESC, a.id, b.id
LIMIT $most;

-- name: commonest
-- The rows about the commonest items.
SELECT * FROM $rows WHERE item IN (SELECT item FROM $items ORDER BY count DESC, id LIMIT $most);

-- name: suggestions
-- The best five for each item: by partners' weights, or by complex rules.
SELECT * FROM (
  SELECT [a.id] AS "if", [b.id] AS "then", a.count AS popularity,
    s.weight AS score,                                                                      -- if $by_weight
    s.confidence AS score, nullif(s.direct_confidence, 0) AS direct,                        -- unless $by_weight
    nullif(s.indirect_confidence, 0) AS indirect,                                           -- unless $by_weight
    s.group_id AS "group",  -- if grouped
    1 AS "group",           -- unless grouped
  FROM $rows AS s
  JOIN $items AS a ON a.item = s.item
  JOIN $items AS b ON b.item = s.partner
)
WHERE score > 0
QUALIFY row_number() OVER (PARTITION BY "group", "if" ORDER BY score DESC, "then") <= 5
ORDER BY popularity DESC, "if", "group", score DESC, "then"
LIMIT $most;
