-- The views of rules. A rule finds its sides by key, so these are equality joins.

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
  AND i.may_follow                                             -- if $some_follow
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
    AND i.may_follow                                             -- if $some_follow
  JOIN $_values AS v ON v.key = m.key AND v.item_id = i.item_id  -- if valued
  GROUP BY ALL
), chosen AS (
  SELECT s.* EXCLUDE (members),
    list_sum(list_transform(p.places, lambda place: members[place].value)) AS consequent_value,  -- if valued
    list_bit_xor(list_transform(p.places, lambda place: members[place].code)) AS consequent_code
  FROM itemsets AS s
  JOIN $_masks AS p ON p.size = s.size
  WHERE p.places[len(p.places)] <= len(s.members)  -- if $some_follow
)
SELECT *, hex(consequent_code) AS suffix, prefix || hex(consequent_code) AS rule_id FROM chosen;

-- name: all_rules
-- A row per split of a frequent itemset. Each measure divides once, so that a value that equals a
-- threshold compares as equal. Where it can, a consequent's count comes from the items' own table,
-- which the planner knows to be small.
WITH sides AS NOT MATERIALIZED (
  SELECT *,
    array_to_string(items, ', ') AS itemset  -- unless labelled
  FROM $_sides
), counts AS (
  SELECT
    s.rule_id, s.size, s.group_id,
    'r' || hex(xor(s.key, g.code)) || '-' || s.suffix AS rule_key,  -- if grouped
    s.itemset_value, s.consequent_value, s.basket_value,   -- if valued
    a.itemset AS antecedent, a.items AS antecedent_items,
    c.itemset AS consequent, c.items AS consequent_items,  -- if wide_consequents
    s.label AS consequent, [s.item] AS consequent_items,   -- unless wide_consequents
    s.valid_from, s.valid_to, s.baskets,                   -- if lifespan
    g.baskets,                                             -- unless lifespan
    s.weighted_support, a.weighted_support AS antecedent_weighted,  -- if weighted
    b.customers,  -- if has_customers
    s.count, a.count AS antecedent_count, c.count AS consequent_count
  FROM $_rule_keys AS s
  JOIN $_groups AS g ON g.group_id = s.group_id
  JOIN $_customers AS b ON b.key = s.key  -- if has_customers
  JOIN sides AS c ON c.key = xor(g.code, s.consequent_code) AND c.size <= $max_consequent  -- unless $_item_counts
    AND c.valid_from = s.valid_from AND c.valid_to = s.valid_to  -- if lifespan
  JOIN $_item_counts AS c ON c.group_id = s.group_id AND c.item_id = s.item_id  -- if $_item_counts
  JOIN sides AS a ON a.key = xor(s.key, s.consequent_code)
    AND a.valid_from = s.valid_from AND a.valid_to = s.valid_to  -- if lifespan
), cells AS (
  SELECT *, CAST(count AS DOUBLE) AS ac, CAST(antecedent_count AS DOUBLE) AS a,
    CAST(consequent_count AS DOUBLE) AS c, CAST(baskets AS DOUBLE) AS n
  FROM counts
)
SELECT
  g.group_id AS group_id, $by,  -- if grouped
  rule_id AS rule_id,
  antecedent AS antecedent,
  consequent AS consequent,
  antecedent_items AS antecedent_items,
  consequent_items AS consequent_items,
  CAST(size AS BIGINT) AS size,
  count AS count,
  antecedent_count AS antecedent_count,
  consequent_count AS consequent_count,
  baskets AS baskets,
  ac / n AS support,
  ac / a AS confidence,
  (ac * n) / (a * c) AS lift,
  (ac * n - a * c) / (n * n) AS leverage,
  (a * (n - c)) / nullif(n * (a - ac), 0) AS conviction,
  valid_from AS valid_from, valid_to AS valid_to,  -- if lifespan
  weighted_support AS weighted_support,                                      -- if weighted
  weighted_support / nullif(antecedent_weighted, 0) AS weighted_confidence,  -- if weighted
  CAST(itemset_value - consequent_value AS DOUBLE) AS antecedent_value,      -- if valued
  CAST(consequent_value AS DOUBLE) AS consequent_value,                      -- if valued
  CAST(basket_value AS DOUBLE) AS basket_value,                              -- if valued
  rule_key AS rule_key,    -- if grouped
  rule_id AS rule_key,     -- unless grouped
  customers AS customers,  -- if has_customers
FROM cells
JOIN $_group_names AS g USING (group_id)  -- if grouped
;

-- name: rules
-- The rules that pass the run's thresholds.
SELECT *
FROM $all_rules
WHERE confidence >= $min_confidence
  AND lift >= $min_lift  -- if $min_lift
  AND customers >= $min_customers  -- if $min_customers
  AND weighted_confidence >= eased($min_weighted_confidence)  -- if $min_weighted_confidence
;

-- name: rule_items
-- A row per rule, side and item, for tools that cannot read lists.
WITH members AS (
  SELECT *, unnest(items) AS item, generate_subscripts(items, 1) AS place
  FROM (
    SELECT rule_id, antecedent_items, list_concat(antecedent_items, consequent_items) AS items,
      group_id,  -- if grouped
    FROM $rules
  )
)
SELECT
  g.group_id AS group_id, $by,  -- if grouped
  m.rule_id AS rule_id,
  CASE WHEN m.place > len(m.antecedent_items) THEN 'consequent' ELSE 'antecedent' END AS side,
  CAST(i.item_id AS BIGINT) AS item_id,
  i.item AS item,
  i.label AS label
FROM members AS m
JOIN $_items AS i ON same_item(i.item, m.item)
JOIN $_group_names AS g ON g.group_id = m.group_id  -- if grouped
;

-- name: pairs
-- The rules between two items, with each item's partners ranked by confidence.
WITH direct AS (
  SELECT *, antecedent_items[1] AS item, consequent_items[1] AS partner
  FROM $rules
  WHERE size = 2 AND len(antecedent_items) = 1
)
SELECT
  g.group_id AS group_id, $by,  -- if grouped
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
      item, exact(item)
    ORDER BY confidence DESC, exact(partner), partner
  ) AS BIGINT) AS rank,
  rule_id AS rule_id
FROM direct
JOIN $_group_names AS g USING (group_id)  -- if grouped
;

-- name: negative_rules
-- The rules with a negated side that pass the thresholds. Items that avoid each other give a=>!b and
-- !a=>b; items that attract give !a=>!b. So no rule contradicts a positive one.
WITH sides AS (
  SELECT *,
    array_to_string(items, ', ') AS itemset  -- unless labelled
  FROM $_itemsets
), cells AS (
  SELECT
    x.group_id, x.a_key, x.b_key, x.chi_square, g.min_count, g.min_score, g.baskets,
    a.itemset AS antecedent, a.items AS antecedent_items,
    b.itemset AS consequent, b.items AS consequent_items,
    a.count AS a_count, b.count AS b_count, x.count,
    x.a_weight AS a, x.b_weight AS b, x.weight AS ab, CAST(g.weight AS DOUBLE) AS n,  -- if carried
    CAST(a.count AS DOUBLE) AS a, CAST(b.count AS DOUBLE) AS b,                       -- unless carried
    CAST(x.count AS DOUBLE) AS ab, CAST(g.baskets AS DOUBLE) AS n,                    -- unless carried
    unnest(['a=>!b', '!a=>b', '!a=>!b']) AS form
  FROM $_negative_counts AS x
  JOIN $_groups AS g ON g.group_id = x.group_id
  JOIN sides AS a ON a.key = x.a_key
  JOIN sides AS b ON b.key = x.b_key
), forms AS (
  SELECT *,
    CASE form
      WHEN 'a=>!b' THEN a_count - count
      WHEN '!a=>b' THEN b_count - count
      ELSE baskets - a_count - b_count + count
    END AS holding,
    CASE form WHEN 'a=>!b' THEN a - ab WHEN '!a=>b' THEN b - ab ELSE n - a - b + ab END AS held,
    CASE form WHEN 'a=>!b' THEN a ELSE n - a END AS covered,
    abs(n * ab - a * b) / nullif(n * n, 0) AS interest
  FROM cells
  WHERE CASE form WHEN '!a=>!b' THEN eased(n * ab) > a * b ELSE n * ab < eased(a * b) END
)
SELECT
  g.group_id AS group_id, $by,  -- if grouped
  'n' || hex(a_key) || '-' || hex(b_key) || '-' || form AS rule_id,
  form AS form,
  antecedent AS antecedent,
  consequent AS consequent,
  antecedent_items AS antecedent_items,
  consequent_items AS consequent_items,
  holding AS count,
  baskets AS baskets,
  held / n AS support,
  held / covered AS confidence,
  interest AS interest,
  chi_square AS chi_square
FROM forms
JOIN $_group_names AS g USING (group_id)  -- if grouped
WHERE holding >= min_count
  AND held / nullif(n, 0) >= eased(min_score)
  AND held / nullif(covered, 0) >= eased($min_confidence)
  AND interest >= eased($min_interest);
