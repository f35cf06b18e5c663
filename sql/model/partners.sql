-- Partners: weights for recommending, from all pairs whatever the thresholds. This is Steck's EASE,
-- with each basket weighted by one over the root of its size. Python solves it; where only SQL runs,
-- a normalised count stands in.

-- name: baskets
-- Each basket's distinct items, and its weight in units of 2^-31.
SELECT group_id, list(item_id) AS items, CAST(round(2147483648 / sqrt(count(*))) AS BIGINT) AS units
FROM (
  SELECT DISTINCT basket_id, item_id,
    group_id       -- if grouped
    1 AS group_id  -- unless grouped
  FROM $occurrences
  WHERE item_id > 0
)
GROUP BY group_id, basket_id;

-- name: volume
-- How many pairs they hold, if too many.
SELECT sum(CAST(len(items) AS BIGINT) * len(items)) // 2 AS example FROM $baskets
HAVING sum(CAST(len(items) AS BIGINT) * len(items)) // 2 > $most;

-- name: gram
-- The weight of the baskets that hold both of two items, once for a pair, and for each item alone.
SELECT group_id, a, b, CAST(count(*) AS INTEGER) AS count, sum(units) / 2147483648 AS weight
FROM (SELECT group_id, units, a, unnest(items) AS b FROM (SELECT *, unnest(items) AS a FROM $baskets))
WHERE a <= b
GROUP BY group_id, a, b;

-- name: both_ways
-- Each item with each other one, their weight, and that of each alone.
SELECT p.group_id, p.item_id, p.partner_id, p.count, p.weight, i.weight AS item_weight, j.weight AS partner_weight
FROM (
  SELECT group_id, a AS item_id, b AS partner_id, count, weight FROM $gram WHERE a < b
  UNION ALL
  SELECT group_id, b, a, count, weight FROM $gram WHERE a < b
) AS p
JOIN (SELECT * FROM $gram WHERE a = b) AS i ON i.group_id = p.group_id AND i.a = p.item_id
JOIN (SELECT * FROM $gram WHERE a = b) AS j ON j.group_id = p.group_id AND j.a = p.partner_id;

-- name: normalised
-- The weights that need no solving. One for a pair that was seen once would give its basket away.
SELECT group_id, item_id, partner_id,
  pow(weight / (pow(item_weight + 10, 0.75) * pow(partner_weight + 10, 0.25)), 2) AS weight
FROM $both_ways
WHERE count > 1;

-- name: strongest
-- Each item's partners of greatest absolute weight. Rounding hides the order in which it was added up.
SELECT CAST(group_id AS INTEGER) AS group_id, CAST(item_id AS INTEGER) AS item_id,
  CAST(partner_id AS INTEGER) AS partner_id, round(weight, 12) AS weight
FROM $weights AS w
QUALIFY row_number() OVER (PARTITION BY w.group_id, w.item_id ORDER BY abs(round(w.weight, 12)) DESC, w.partner_id) <= $most;

-- name: in_order
-- The baskets for the kernel, which makes its own gram of them.
SELECT group_id, list_sort(items) AS items, units FROM $baskets ORDER BY group_id;

-- name: partners
-- A row per item and partner. An item's score for a basket is the sum of its weights.
SELECT
  p.group_id, a.item,
  b.item AS partner,
  a.label AS item_label,
  b.label AS partner_label,
  p.weight
FROM $_partners AS p
JOIN $_items AS a ON a.item_id = p.item_id
JOIN $_items AS b ON b.item_id = p.partner_id;

-- name: weights
-- The same by the items' ids, for scoring baskets.
SELECT group_id, item_id, partner_id, weight FROM $_partners;
