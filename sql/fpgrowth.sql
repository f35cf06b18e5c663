-- What passes between DuckDB and the kernel. To the kernel, an item in a group is one `unit`.

-- name: unit(group_id, item_id)
-- An item in a group, as one number.
(CAST($group_id - 1 AS BIGINT) << 32) + $item_id;

-- name: workload
-- How dense the data is: the support of an average row's item. And about how many pairs its baskets
-- hold, if they are all of one size.
SELECT sum(CAST(line_count AS DOUBLE) * line_count) / (sum(line_count) * max(baskets)) AS density,
  pow(sum(line_count), 2) / (2 * max(baskets)) AS pairs
FROM $items, (SELECT greatest(approx_count_distinct(basket), 1) AS baskets FROM $lines);

-- name: collation
-- Whether the basket keys have a collation by which other texts are equal.
SELECT basket || 'a' = basket || 'A' OR basket || 'a' = basket || chr(225) AS is_loose
FROM $lines WHERE basket IS NOT NULL LIMIT 1;

-- name: keyed
-- The lines as occurrences whose baskets still go by their keys. Item 0 is none.
SELECT coalesce(i.item_id, 0) AS item_id,
  CAST(l.basket AS BIGINT) AS basket_id  -- if $widened
  l.basket AS basket_id                  -- unless $widened
FROM $lines AS l
LEFT JOIN $items AS i ON i.item = l.item
WHERE l.basket IS NOT NULL;

-- name: one_group
-- The groups of a run that knows nothing of its baskets but their number.
SELECT 1 AS group_id, CAST(0 AS BIGINT) AS code, CAST($baskets AS BIGINT) AS baskets,
  $line_count AS line_count;

-- name: value_scale
-- The power of ten that makes all values whole, unless their sums could then overflow.
SELECT CASE WHEN total * scale < 4e18 THEN scale END AS scale
FROM (
  SELECT coalesce(sum(abs(value)), 0) AS total,
    CASE
      WHEN total < 4e10 AND coalesce(max(abs(value)), 0) < 1e7 THEN 100000000
      WHEN max(abs(value)) < 1e13 AND max(abs(value - round(value * 100) / 100)) < 5e-9 THEN 100
    END AS scale
  FROM $lines
);

-- name: rows
-- The occurrences, in any order. A digest only chooses the slice that a basket falls into: with
-- groups, a run of baskets goes together, so that a slice has few groups.
SELECT basket_id AS basket,
  unit(group_id, item_id) AS unit, basket_id // $run AS digest,  -- if grouped
  item_id AS unit,                                               -- unless grouped
  CAST(hash(basket_id) >> 33 AS INTEGER) AS digest,              -- if $text_keys
  CAST(round(coalesce(value, 0) * $scale) AS BIGINT) AS value,   -- if $scale
FROM $occurrences;

-- name: by_basket
-- One number about each basket.
SELECT basket_id, CAST($number AS BIGINT) AS number FROM $baskets;

-- name: scaled_value
-- A value as a whole number. Floating point is quicker, where it has the digits.
CASE WHEN abs(value) < 1e7 THEN CAST(round(CAST(value AS DOUBLE) * $scale) AS BIGINT)
  ELSE CAST(value * $scale AS BIGINT)
END;

-- name: by_item
-- The kernel's counts of units, as those of items in groups.
SELECT CAST((unit >> 32) + 1 AS INTEGER) AS group_id, CAST(unit & 4294967295 AS INTEGER) AS item_id,
  * EXCLUDE (unit)
FROM $kernel_rows;

-- name: ranked
-- What the kernel knows of each item. It goes by its position.
SELECT unit(r.group_id, r.item_id) AS unit, r.item_id, r.code, r.group_id, g.code AS group_code,
  r.count, r.baskets, r.rank, r.position, r.leads,
  coalesce(l.min_count, r.min_count) AS min_count,
  r.weight, coalesce(l.min_weight, r.min_weight) AS min_weight  -- if sums_weights
  0 AS weight, 0 AS min_weight  -- unless sums_weights
FROM $ranked AS r
JOIN $groups AS g USING (group_id)
LEFT JOIN $limits AS l ON l.class_id = r.class_id;

-- name: weight_units
-- In a search by value, the power of two that makes a value a weight.
SELECT group_id, CAST(round(log2(weight)) AS BIGINT) AS bits FROM $groups ORDER BY group_id;

-- name: clashes
-- The pairs that may not share an itemset, by position.
SELECT a.position, b.position AS other
FROM $clashes AS k
JOIN $ranked AS a ON a.item_id = k.item_id
JOIN $ranked AS b ON b.item_id = k.clash_id AND b.group_id = a.group_id;

-- name: anchors
-- Each leader's second items, with the least count of the class that the two anchor.
SELECT a.position, b.position AS other, g.min_count
FROM $growing AS g
JOIN $ranked AS a ON a.group_id = g.group_id AND a.item_id = g.leader_id
JOIN $ranked AS b ON b.group_id = g.group_id AND b.item_id = g.item_id;

-- name: still_growing
-- The pairs that can matter at a higher threshold: no others than did at this one.
SELECT * FROM $level SEMI JOIN $growing USING (key);

-- name: found
-- The kernel's itemsets, in the form that both engines hand over.
SELECT group_id, key, item_ids, counts AS count,
  weight,  -- if sums_weights
  items,   -- if $named
FROM $kernel_rows;

-- name: items
-- The items by id, for the kernel to put in its itemsets. DuckDB then only copies them.
SELECT item FROM $items ORDER BY item_id;

-- name: named_singles
-- Itemsets of one item, with the `items` that the kernel gives to larger ones.
SELECT s.*, [i.item] AS items FROM $singles AS s JOIN $items AS i ON i.item_id = s.item_ids[1];

-- name: pair_counts
-- The kernel's pairs, numbered as in pairs.sql.
SELECT (CAST(greatest(a.rank, b.rank) AS BIGINT) * (greatest(a.rank, b.rank) - 1) >> 1)
    + least(a.rank, b.rank) AS pair,
  f.weight,  -- if sums_weights
  f.count
FROM $found AS f
JOIN $ranked AS a ON a.group_id = f.group_id AND a.item_id = f.item_ids[1]
JOIN $ranked AS b ON b.group_id = f.group_id AND b.item_id = f.item_ids[2];

-- name: raised
-- The thresholds, just above the counts that a search for the top itemsets has ruled out.
SELECT t.group_id, t.min_count,
  coalesce((f.floor - 1) / g.baskets * (1 + 3e-9), t.cut) AS cut,
  f.floor IS NOT NULL AS above_ties
FROM $thresholds AS t
JOIN $groups AS g USING (group_id)
LEFT JOIN $floors AS f USING (group_id);

-- name: units
-- Each item's count.
SELECT unit(group_id, item_id) AS unit, count FROM $item_counts ORDER BY unit;

-- name: cell_numbers
-- The cells, numbered in order from 0.
SELECT cell, row_number() OVER (ORDER BY cell) - 1 AS number FROM (SELECT DISTINCT cell FROM $cells);

-- name: numbered_cells
-- Each basket with the number of its cell.
SELECT basket_id, number FROM $cells JOIN $cell_numbers USING (cell);

-- name: tallies
-- The kernel's counts, by cell.
SELECT t.key, n.cell, t.count,
  t.weight,  -- if sums_weights
FROM $kernel_rows AS t
JOIN $cell_numbers AS n USING (number);

-- name: values
-- The kernel's sums, as counting.sql gives them.
WITH sums AS (
  SELECT key, item_id,
    CAST(value * CAST(1 / $scale AS DECIMAL(9, 8)) AS DECIMAL(38, 8)) AS value,
    CAST(basket_value * CAST(1 / $scale AS DECIMAL(9, 8)) AS DECIMAL(38, 8)) AS basket_value
  FROM $kernel_rows
)
SELECT key, item_id, value, sum(value) OVER (PARTITION BY key) AS itemset_value, basket_value
FROM sums;
