-- The views of rules. A rule is an itemset that is split in two: the consequent, and the rest. An
-- itemset's key is the XOR of its items' codes, so each side's key is one XOR away, and its count an
-- equality join. From {gin, tonic} 30, {gin} 40 and {tonic} 50, gin => tonic has confidence 30/40.

-- name: all_rules
-- A row per split of a frequent itemset. Of n baskets, a hold the antecedent, c the consequent and ac
-- both. Each measure divides once, so that a value that equals a threshold compares as equal.
WITH cells AS (
  SELECT *, CAST(count AS DOUBLE) AS ac, CAST(antecedent_count AS DOUBLE) AS a,
    CAST(consequent_count AS DOUBLE) AS c, CAST(baskets AS DOUBLE) AS n
  FROM $counts
)
SELECT
  group_id, rule_id, antecedent, consequent, antecedent_items, consequent_items,
  CAST(size AS BIGINT) AS size,
  count, antecedent_count, consequent_count, baskets,
  ac / n AS support,
  ac / a AS confidence,
  (ac * n) / (a * c) AS lift,
  (ac * n - a * c) / (n * n) AS leverage,
  (a * (n - c)) / nullif(n * (a - ac), 0) AS conviction,
  valid_from, valid_to,  -- if lifespan
  weighted_support,                                      -- if weighted
  weighted_support / nullif(antecedent_weighted, 0) AS weighted_confidence,  -- if weighted
  CAST(itemset_value - consequent_value AS DOUBLE) AS antecedent_value,      -- if valued
  CAST(consequent_value AS DOUBLE) AS consequent_value,                      -- if valued
  CAST(basket_value AS DOUBLE) AS basket_value,                              -- if valued
  'r' || hex(xor(key, group_code)) || '-' || suffix AS rule_key,  -- if grouped
  rule_id AS rule_key,                                            -- unless grouped
  customers,  -- if has_customers
FROM cells;

-- name: rules
-- The rules that pass the run's thresholds.
SELECT *
FROM $all_rules
WHERE confidence >= $min_confidence
  AND lift >= $min_lift  -- if $min_lift
  AND customers >= $min_customers  -- if $min_customers
  AND weighted_confidence >= eased($min_weighted_confidence)  -- if $min_weighted_confidence
;

-- name: counts
-- Each split with its two sides and their counts. Where it can, a consequent's count comes from the
-- items' own table, which the planner knows to be small.
WITH sides AS NOT MATERIALIZED (
  SELECT *,
    array_to_string(items, ', ') AS itemset  -- unless labelled
  FROM $_sides
)
SELECT s.*, g.code AS group_code,
  a.itemset AS antecedent, a.items AS antecedent_items, a.count AS antecedent_count,
  c.itemset AS consequent, c.items AS consequent_items,  -- if wide_consequents
  s.label AS consequent, [s.item] AS consequent_items,   -- unless wide_consequents
  c.count AS consequent_count,
  g.baskets,                                  -- unless lifespan
  a.weighted_support AS antecedent_weighted,  -- if weighted
  b.customers,                                -- if has_customers
FROM $_rule_keys AS s
JOIN $_groups AS g ON g.group_id = s.group_id
JOIN $_customers AS b ON b.key = s.key  -- if has_customers
JOIN $_item_counts AS c ON c.group_id = s.group_id AND c.item_id = s.item_id             -- if $by_item
JOIN sides AS c ON c.key = xor(g.code, s.consequent_code) AND c.size <= $max_consequent  -- unless $by_item
  AND c.valid_from = s.valid_from AND c.valid_to = s.valid_to  -- if lifespan
JOIN sides AS a ON a.key = xor(s.key, s.consequent_code)
  AND a.valid_from = s.valid_from AND a.valid_to = s.valid_to  -- if lifespan
;

-- name: splits
-- A row per itemset and item of it, as the consequent. Text is made before the rows multiply: per
-- itemset and per item, not per rule.
SELECT m.*, i.item_id, i.label, i.code AS consequent_code, i.suffix, m.prefix || i.suffix AS rule_id,
  v.itemset_value, v.basket_value, v.value AS consequent_value,  -- if valued
FROM (
  SELECT * EXCLUDE (items), unnest(items) AS item
  FROM (SELECT *, 'r' || hex(key) || '-' AS prefix FROM $_itemsets WHERE size > 1)
) AS m
JOIN (SELECT *, hex(code) AS suffix FROM $_items) AS i ON same_item(i.item, m.item)
  AND i.may_follow                                             -- if $consequent
JOIN $_values AS v ON v.key = m.key AND v.item_id = i.item_id  -- if valued
;

-- name: wide_splits
-- A row per itemset and choice of several items, which goes by the XOR of their codes.
WITH itemsets AS (
  SELECT m.group_id, m.key, m.size, m.count, 'r' || hex(m.key) || '-' AS prefix,
    m.valid_from, m.valid_to, m.baskets,  -- if lifespan
    m.weighted_support,                   -- if weighted
    v.itemset_value, v.basket_value,      -- if valued
    list({'code': i.code, 'value': v.value}) AS members  -- if valued
    list({'code': i.code}) AS members                    -- unless valued
  FROM (SELECT *, unnest(items) AS item FROM $_itemsets WHERE size > 1) AS m
  JOIN $_items AS i ON same_item(i.item, m.item)
    AND i.may_follow                                             -- if $consequent
  JOIN $_values AS v ON v.key = m.key AND v.item_id = i.item_id  -- if valued
  GROUP BY ALL
), chosen AS (
  SELECT s.* EXCLUDE (members),
    list_sum(list_transform(p.places, lambda place: members[place].value)) AS consequent_value,  -- if valued
    list_bit_xor(list_transform(p.places, lambda place: members[place].code)) AS consequent_code
  FROM itemsets AS s
  JOIN $_masks AS p ON p.size = s.size
  WHERE p.places[len(p.places)] <= len(s.members)  -- if $consequent
)
SELECT *, hex(consequent_code) AS suffix, prefix || hex(consequent_code) AS rule_id FROM chosen;

-- name: rule_items
-- A row per rule, side and item, for tools that cannot read lists.
WITH members AS (
  SELECT *, unnest(items) AS item, generate_subscripts(items, 1) AS place
  FROM (SELECT group_id, rule_id, antecedent_items, list_concat(antecedent_items, consequent_items) AS items FROM $rules)
)
SELECT
  m.group_id, m.rule_id,
  CASE WHEN m.place > len(m.antecedent_items) THEN 'consequent' ELSE 'antecedent' END AS side,
  CAST(i.item_id AS BIGINT) AS item_id,
  i.item, i.label
FROM members AS m
JOIN $_items AS i ON same_item(i.item, m.item);

-- name: pairs
-- The rules between two items, with each item's partners ranked by confidence.
WITH direct AS (
  SELECT *, antecedent_items[1] AS item, consequent_items[1] AS partner
  FROM $rules
  WHERE size = 2 AND len(antecedent_items) = 1
)
SELECT
  group_id, item, partner,
  antecedent AS item_label,
  consequent AS partner_label,
  count, support, confidence, lift,
  CAST(row_number() OVER (
    PARTITION BY group_id, item, exact(item) ORDER BY confidence DESC, exact(partner), partner
  ) AS BIGINT) AS rank,
  rule_id
FROM direct;
