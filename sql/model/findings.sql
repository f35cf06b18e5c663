-- Findings: the pairs that meet more often than basket size, and the month, explain.
--
-- A pair is sound if a Poisson count with the expected mean (see strata.sql) is unlikely to be so
-- high, even among all the pairs that could have been tested. A finding is a sound pair with a rule
-- that passes the run's thresholds.

-- name: sound
-- The pairs whose surprise reaches the bound.
SELECT p.*, e.expected, p.count - e.expected AS excess
FROM $directed AS p
JOIN $expected AS e ON e.key = p.key
WHERE surprise(p.count, e.expected) >= p.bound;

-- name: among_customers
-- Those that still do if each customer is one piece of evidence, however often they bought the two.
SELECT p.*, c.customers
FROM $sound AS p
JOIN $customers AS c ON c.key = p.key
WHERE surprise(p.count, p.expected) * c.customers / p.count >= p.bound
  AND c.customers >= $min_customers  -- if $min_customers
;

-- name: least_counts
-- The least count that any frequent itemset of a group needs.
SELECT group_id, min(greatest(t.min_count, least_count(t.cut, c.scale))) AS least_count
FROM $classes AS c
JOIN $thresholds AS t USING (group_id)
GROUP BY group_id;

-- name: floors
-- The least count of a pair that is tested, and how many items reach it.
WITH floors AS (
  SELECT group_id,
    least(least_count, $floor) AS floor  -- if $floor
    least_count AS floor                 -- unless $floor
  FROM $least_counts
)
SELECT f.group_id, f.floor, count(c.item_id) AS items
FROM floors AS f
LEFT JOIN $item_counts AS c ON c.group_id = f.group_id AND c.count >= f.floor
GROUP BY f.group_id, f.floor;

-- name: tested
-- Those items, the commonest first. Any two of them could have been tested, whether or not they met
-- so often, so Bonferroni's bound counts them all.
SELECT c.group_id, c.item_id, c.code, c.key, c.count, c.baskets, f.floor,
  ln(f.items * (f.items - 1) / 2 / $significance) AS bound,
  CAST(row_number() OVER (ORDER BY c.group_id, c.count DESC, c.item_id) AS INTEGER) AS rank
FROM $item_counts AS c
JOIN $floors AS f ON f.group_id = c.group_id
WHERE c.count >= f.floor AND f.items > 1
  AND c.item_id NOT IN (SELECT item_id FROM $excluded WHERE item_id IS NOT NULL)  -- if $excluded
;

-- name: directed
-- Each pair that has a rule, as its more confident one: from a to b, and of equals from the first.
WITH both_ways AS (
  SELECT group_id, a, b, count FROM $pairs UNION ALL SELECT group_id, b, a, count FROM $pairs
)
SELECT p.group_id, xor(a.key, b.code) AS key, list_sort([a.item_id, b.item_id]) AS item_ids,
  a.item_id AS a, b.item_id AS b, p.count, a.count AS a_count, b.count AS b_count, a.bound
FROM both_ways AS p
JOIN $tested AS a ON a.group_id = p.group_id AND a.item_id = p.a
JOIN $tested AS b ON b.group_id = p.group_id AND b.item_id = p.b
ANTI JOIN $clashes AS k ON k.item_id = p.a AND k.clash_id = p.b  -- if $clashes
WHERE p.count / a.count >= $min_confidence
  AND (CAST(p.count AS DOUBLE) * a.baskets) / (CAST(a.count AS DOUBLE) * b.count) >= $min_lift  -- if $min_lift
  AND (SELECT max(item_id) FROM $required) IN (p.a, p.b)  -- if $required
  AND p.b IN (SELECT item_id FROM $consequents)           -- if $consequents
  AND (a.count < b.count OR (a.count = b.count AND p.a < p.b)
    OR p.a NOT IN (SELECT item_id FROM $consequents)      -- if $consequents
  );

-- name: itemsets
-- The findings and their items, as itemsets.
SELECT group_id, key, item_ids, count FROM $found
UNION ALL
SELECT group_id, key, [item_id], count
FROM $item_counts
SEMI JOIN (SELECT group_id, unnest(item_ids) AS item_id FROM $found) AS members USING (group_id, item_id);

-- name: rare
-- Those of them that are not frequent.
SELECT * FROM $itemsets WHERE key NOT IN (SELECT key FROM $frequent);

-- name: too_many
-- How many itemsets the model would have, if too many.
SELECT itemsets AS example
FROM (SELECT (SELECT count(*) FROM $frequent) + (SELECT count(*) FROM $rare) AS itemsets)
WHERE itemsets > $most;

-- name: stored
-- What a model keeps of each finding.
SELECT p.group_id, p.key, p.a AS item_id, p.b AS partner_id, p.count, p.a_count AS item_count, p.expected,
  p.customers,  -- if has_customers
  CAST(v.itemset_value - v.value AS DOUBLE) AS item_value, CAST(v.value AS DOUBLE) AS partner_value,  -- if valued
FROM $found AS p
JOIN $values AS v ON v.key = p.key AND v.item_id = p.b  -- if valued
;

-- name: findings
-- A row per finding. --across goes by the catalog's column or, if there is none, by the families.
WITH departments AS (
  SELECT m.group_id, m.item_id, m.family_id,
    CASE WHEN $by_family AND (SELECT count("across") FROM $_catalog) = 0  -- if $across if $_catalog
      THEN encode(m.family_id) ELSE encode(c."across") END AS department  -- if $across if $_catalog
    m.family_id AS department                                             -- if $across unless $_catalog
  FROM $_family_members AS m
  JOIN $_catalog AS c ON c.item_id = m.item_id  -- if $across if $_catalog
), kept AS (
  SELECT f.*, [f.item_id, f.partner_id] AS item_ids, f.count - f.expected AS excess,
    a.family_id AS item_family_id, b.family_id AS partner_family_id
  FROM $_findings AS f
  JOIN departments AS a ON a.group_id = f.group_id AND a.item_id = f.item_id
  JOIN departments AS b ON b.group_id = f.group_id AND b.item_id = f.partner_id
  WHERE a.department <> b.department  -- if $across
)
SELECT
  f.group_id, f.rank,
  'r' || hex(f.key) || '-' || hex(b.code) AS rule_id,
  a.item, b.item AS partner, a.label AS item_label, b.label AS partner_label,
  f.count, f.expected,
  f.count / f.expected AS adjusted_lift,
  f.count / f.item_count AS confidence,
  f.score,
  f.item_count - f.count AS missed_baskets,
  f.item_value + f.partner_value AS pair_value,                            -- if valued
  (f.item_count - f.count) * f.partner_value / f.count AS value_at_stake,  -- if valued
  f.customers,                                                             -- if has_customers
  f.item_family_id, f.partner_family_id,
  f.excess * f.partner_value / f.count AS excess_value,  -- if valued
FROM by_score(kept) AS f
JOIN $_items AS a ON a.item_id = f.item_id
JOIN $_items AS b ON b.item_id = f.partner_id;

-- name: raised_floor
-- A line for the summary, if the floor had to be raised.
SELECT CASE WHEN max(floor) > $lowest THEN
  'The baskets hold so many pairs that only those which occur ' || max(floor) || ' times were tested.'
END AS note
FROM $floors;

-- name: warning
-- A line for the summary, if there are findings.
SELECT max($text) AS note FROM $found;
