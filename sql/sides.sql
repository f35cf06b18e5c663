-- The antecedents and consequents that a search had no reason to count, or to keep.

-- name: smaller
-- The itemsets one item smaller than some, unless they are known. A rule is redundant, or not,
-- whatever was required, so its sub-rules must be found again.
SELECT m.group_id, xor(m.key, i.code) AS key,
  any_value(list_filter(m.item_ids, lambda id: id <> m.item_id)) AS item_ids
FROM (SELECT group_id, key, item_ids, unnest(item_ids) AS item_id FROM $larger WHERE len(item_ids) > 1) AS m
JOIN $items AS i USING (item_id)
WHERE xor(m.key, i.code) NOT IN (SELECT key FROM $known)
GROUP BY 1, 2;

-- name: as_found
-- Wanted itemsets with their counts, in the form of found ones.
SELECT w.group_id, key, w.item_ids, t.count,
  t.weight,  -- if sums_weights
FROM $wanted AS w
JOIN $tallies AS t USING (key);

-- name: sizes
-- How many itemsets there are of each size that has rules.
SELECT CAST(len(item_ids) AS INTEGER) AS size, count(*) AS itemsets FROM $frequent WHERE len(item_ids) > 1 GROUP BY 1;

-- name: volume
-- How many rules the itemsets split into, if too many: the sum of size choose k, for each size k of
-- a consequent. Itemsets share their sides, but the rules of one do not, so one may have fewer.
WITH sizes AS (
  SELECT itemsets, list_sum(list_transform(
    range(1, least($max_consequent, size - 1) + 1),
    lambda k: round(exp(least(lgamma(size + 1) - lgamma(k + 1) - lgamma(size - k + 1), 42)))
  )) AS splits
  FROM $sizes
)
SELECT CAST(least(sum(itemsets * splits), 1e18) AS BIGINT) AS example
FROM sizes
HAVING sum(itemsets * splits) > $most OR max(splits) > $most / 10;

-- name: narrow_sides
-- Where a consequent is one item: each item, and each itemset without one; with lifespans, once per
-- window that it is needed in.
WITH members AS (
  SELECT m.*, i.code FROM (SELECT *, unnest(item_ids) AS item_id FROM $frequent WHERE len(item_ids) > 1) AS m
  JOIN $items AS i ON i.item_id = m.item_id
), sides AS (
  SELECT m.*, unnest([false, true]) AS is_consequent, g.code AS group_code FROM members AS m
  JOIN $groups AS g ON g.group_id = m.group_id
)
SELECT
  first, last, valid_from, valid_to, baskets,  -- if lifespan
  group_id, xor(if(is_consequent, group_code, key), code) AS key,
  any_value(list_filter(item_ids, lambda id: (id = item_id) = is_consequent)) AS item_ids
FROM sides
GROUP BY ALL;

-- name: sides
-- Where a consequent may be several items: those at each choice of places, and the others.
WITH itemsets AS (
  SELECT m.group_id, m.key, m.item_ids, list({'id': i.item_id, 'code': i.code}) AS members,
    m.first, m.last, m.valid_from, m.valid_to, m.baskets,  -- if lifespan
  FROM (SELECT *, unnest(item_ids) AS item_id FROM $frequent WHERE len(item_ids) > 1) AS m
  JOIN $items AS i ON i.item_id = m.item_id
  GROUP BY ALL
), splits AS (
  SELECT s.*, g.code AS group_code,
    list_transform(p.places, lambda place: members[place].id) AS chosen,
    list_bit_xor(list_transform(p.places, lambda place: members[place].code)) AS code
  FROM itemsets AS s
  JOIN $masks AS p ON p.size = len(s.item_ids)
  JOIN $groups AS g ON g.group_id = s.group_id
)
SELECT
  first, last, valid_from, valid_to, baskets,  -- if lifespan
  group_id, xor(if(is_consequent, group_code, key), code) AS key,
  list_sort(any_value(list_filter(item_ids, lambda id: list_contains(chosen, id) = is_consequent))) AS item_ids
FROM (SELECT *, unnest([false, true]) AS is_consequent FROM splits)
GROUP BY ALL;

-- name: known
-- The sides, with their count if it is known.
SELECT s.*,
  k.weight,  -- if sums_weights
  k.count
FROM $sides AS s
LEFT JOIN $known AS k ON k.key = s.key
  AND k.first = s.first AND k.last = s.last  -- if lifespan
;

-- name: unknown
-- The sides that must be counted.
SELECT * FROM $known_sides WHERE count IS NULL;

-- name: with_counts
-- Every side with its count; with lifespans, its count inside the whole itemset's window.
SELECT
  s.valid_from, s.valid_to, s.baskets,  -- if lifespan
  s.group_id, s.key, s.item_ids,
  coalesce(s.weight, t.weight) AS weight,  -- if sums_weights
  coalesce(s.count, t.count) AS count
FROM $known_sides AS s
LEFT JOIN $tallies AS t ON t.key = s.key
  AND t.first = s.first AND t.last = s.last  -- if lifespan
;

-- name: compared
-- The rules to compare across groups: those with the most baskets beyond chance, summed over the
-- groups in which they pass.
SELECT rule_key, rule_id, group_id, antecedent, consequent, count(*) OVER () AS rules
FROM (
  SELECT rule_key, min(rule_id) AS rule_id, min(group_id) AS group_id, min(antecedent) AS antecedent,
    min(consequent) AS consequent, round(sum(leverage * baskets), 6) AS excess
  FROM $rules
  GROUP BY rule_key
)
ORDER BY excess DESC, rule_key
LIMIT $most;

-- name: of_rules
-- The itemset, the antecedent and the consequent of some rules, each once.
WITH parts AS (
  SELECT unnest([key, xor(key, consequent_code), xor(code, consequent_code)]) AS key
  FROM (
    SELECT key_in(r.rule_id) AS key, consequent_in(r.rule_id) AS consequent_code, g.code
    FROM $rules AS r
    JOIN $groups AS g ON true
      AND g.group_id = r.group_id  -- if grouped
  )
), itemsets AS (
  SELECT group_id, key, item_ids FROM $frequent
  UNION SELECT group_id, key, item_ids FROM $sides  -- if $sides
)
SELECT * FROM itemsets WHERE key IN (SELECT key FROM parts);

-- name: of_no_group
-- Itemsets without their group's code.
SELECT DISTINCT 0 AS group_id, xor(s.key, g.code) AS key, s.item_ids
FROM $itemsets AS s
JOIN $groups AS g USING (group_id);

-- name: coverage
-- A line for the summary: how many of the rules are compared across groups.
SELECT CASE WHEN count(*) > 0 THEN
  'rule_groups counts ' || count(*) || ' of the ' || max(rules) || ' distinct rules in every group'
  || CASE WHEN count(*) < max(rules) THEN ': the strongest. For more, raise --compare.' ELSE '.' END
END AS note
FROM $compared;
