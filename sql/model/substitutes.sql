-- Substitutes: items that the same customers buy, but on different trips.
--
-- A stratum is one customer's baskets of one size and quarter, so a pair is expected only of those who
-- buy both at about the same time. SQL counts the items in each; kernel/avoiding.py adds up the pairs.

-- name: tested
-- The commonest items of each group, numbered from 0, with the bound for all their pairs.
WITH common AS (
  SELECT group_id, item_id, count FROM $item_counts
  WHERE count >= $least
  QUALIFY row_number() OVER (PARTITION BY group_id ORDER BY count DESC, item_id) <= $most
), bounded AS (
  SELECT *, count(*) OVER (PARTITION BY group_id) AS items FROM common
)
SELECT group_id, item_id, ln(greatest(items * (items - 1) / 2, 1) / $significance) AS bound,
  row_number() OVER (ORDER BY group_id, item_id) - 1 AS label
FROM bounded
WHERE item_id NOT IN (SELECT item_id FROM $excluded WHERE item_id IS NOT NULL)  -- if $excluded
;

-- name: quarter
-- A number for the quarter of a month's number.
($month + 2) // 3;

-- name: trips
-- The baskets that have a customer, each with its stratum's first basket and size.
SELECT b.basket_id, b.group_id, b.cell AS customer_id,
  CASE WHEN s.stratum IS NOT NULL THEN min(b.basket_id) OVER stratum END AS stratum_id,
  count(*) OVER stratum AS baskets
FROM $buyers AS b
LEFT JOIN $strata AS s ON s.basket_id = b.basket_id
WHERE b.customer IS NOT NULL
WINDOW stratum AS (PARTITION BY b.cell, s.stratum);

-- name: lines
-- The tested items of those baskets.
SELECT b.basket_id, b.customer_id, b.stratum_id, b.baskets, t.label
FROM $held AS h
JOIN $trips AS b ON b.basket_id = h.basket_id
JOIN $tested AS t ON t.group_id = b.group_id AND t.item_id = h.item_id;

-- name: by_stratum
-- Each item's count in each stratum, and the stratum's baskets.
SELECT stratum_id AS cell, label, count(*) AS count, max(baskets) AS baskets
FROM $lines WHERE stratum_id IS NOT NULL
GROUP BY stratum_id, label;

-- name: by_cell
-- The items of each basket, or of each customer, in the same form.
SELECT DISTINCT $cell AS cell, label, 1 AS count, 1 AS baskets FROM $lines;

-- name: stored
-- What a model keeps of each pair that the kernel found.
SELECT a.group_id, a.item_id, b.item_id AS partner_id, k.count, k.expected, k.customers
FROM $kernel_rows AS k
JOIN $tested AS a ON a.label = k.earlier
JOIN $tested AS b ON b.label = k.later;

-- name: substitutes
-- A row per pair, the most surprising first.
SELECT
  s.group_id,
  CAST(row_number() OVER (
    PARTITION BY s.group_id
    ORDER BY round(deviance(s.count, s.expected) - (s.count - s.expected), 9) DESC, s.item_id, s.partner_id
  ) AS BIGINT) AS rank,
  a.item, b.item AS partner, a.label AS item_label, b.label AS partner_label,
  s.count, s.expected,
  s.count / s.expected AS adjusted_lift,
  s.customers
FROM $_substitutes AS s
JOIN $_items AS a ON a.item_id = s.item_id
JOIN $_items AS b ON b.item_id = s.partner_id;

-- name: first
-- The best of all, and how many there are.
SELECT *, count(*) OVER () AS "all pairs" FROM $rows ORDER BY rank, expected DESC, item_label, partner_label LIMIT 1;
