-- Bundles: three items that meet more often than any of their pairs, and the third item, explain.

-- name: candidates
-- An item with two of its ten strongest partners, if those two are a finding as well.
WITH near AS (SELECT * FROM $partners WHERE place <= 10)
SELECT DISTINCT x.group_id, xor(x.key, i.code) AS key, list_sort([x.item_id, x.partner_id, y.partner_id]) AS item_ids
FROM near AS x
JOIN near AS y ON y.group_id = x.group_id AND y.item_id = x.item_id AND y.partner_id > x.partner_id
JOIN $items AS i ON i.item_id = y.partner_id
SEMI JOIN $partners AS z ON z.group_id = x.group_id AND z.item_id = x.partner_id AND z.partner_id = y.partner_id;

-- name: tested
-- Those that reach the floor, with the bound for all the triples that could have been tested.
SELECT c.*, t.count, ln(f.items * (f.items - 1e0) * (f.items - 2) / 6 / $significance) AS bound
FROM $candidates AS c
JOIN $tallies AS t ON t.key = c.key
JOIN (SELECT * FROM $floors WHERE items > 2) AS f ON f.group_id = c.group_id
WHERE t.count >= f.floor;

-- name: splits
-- Each one's three splits into a pair, which goes by its key, and an item.
SELECT t.group_id, t.key, xor(t.key, i.code) AS a, t.b
FROM (SELECT *, unnest(item_ids) AS b FROM $tested) AS t
JOIN $items AS i ON i.item_id = t.b;

-- name: pairs
-- Those pairs, which are all findings.
SELECT group_id, key, item_ids FROM $found WHERE key IN (SELECT a FROM $splits);

-- name: counts
-- The items' counts by stratum, and in the same form the pairs'.
SELECT group_id, stratum, CAST(item_id AS BIGINT) AS item_id, count FROM $item_counts
UNION ALL
SELECT p.group_id, t.cell, t.key, t.count FROM $tallies AS t JOIN $pairs AS p ON p.key = t.key;

-- name: sound
-- The triples that stand out against the greatest of their three expectations, so that no member is
-- a passenger.
SELECT t.group_id, t.key, t.item_ids, t.count, e.expected,
  c.customers,  -- if has_customers
FROM $tested AS t
JOIN (SELECT key, max(expected) AS expected FROM $expected GROUP BY key) AS e ON e.key = t.key
JOIN $customers AS c ON c.key = t.key  -- if has_customers
WHERE surprise(t.count, e.expected)
  * c.customers / t.count  -- if has_customers
  >= t.bound;

-- name: valued
-- The bundles, with what their own lines were worth.
SELECT b.*, CAST(v.value AS DOUBLE) AS value
FROM $sound AS b
JOIN (SELECT key, max(itemset_value) AS value FROM $values GROUP BY key) AS v ON v.key = b.key;

-- name: bundles
-- A row per bundle.
WITH kept AS (SELECT *, count - expected AS excess FROM $_bundles)
SELECT
  s.group_id, s.rank,
  'i' || hex(s.key) AS itemset_id,
  [a.item, b.item, c.item] AS items,
  a.label || ', ' || b.label || ', ' || c.label AS itemset,
  s.count, s.expected,
  s.count / s.expected AS adjusted_lift,
  s.score,
  s.customers,  -- if has_customers
  s.value,      -- if valued
FROM by_score(kept) AS s
JOIN $_items AS a ON a.item_id = s.item_ids[1]
JOIN $_items AS b ON b.item_id = s.item_ids[2]
JOIN $_items AS c ON c.item_id = s.item_ids[3];

-- name: first
-- The best of all, and how many there are.
SELECT *, count(*) OVER () AS "all bundles" FROM $rows ORDER BY rank, score DESC, itemset_id LIMIT 1;
