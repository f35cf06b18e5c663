-- From lines to whole numbers: items, groups, baskets, and which basket holds which item.

-- name: items
-- A row per item. item_id follows the items' own order, so sorted ids are sorted items. The label
-- is the item's most common one. Blank text, NaN, and what Excel and databases write for none are
-- missing values.
WITH spellings AS (
  SELECT item, count(*) AS line_count,
    label,  -- if labelled
  FROM $lines
  WHERE basket IS NOT NULL AND item IS NOT NULL
  GROUP BY item  -- by name: DuckDB 1 ignores a column's collation under ALL, but not in a join
    , label  -- if labelled
), named AS (
  SELECT item, CAST(item AS VARCHAR) AS text,
    line_count,                                                     -- unless labelled
    label, sum(line_count) OVER (PARTITION BY item) AS line_count,  -- if labelled
  FROM spellings
  QUALIFY row_number() OVER (                                           -- if labelled
    PARTITION BY item ORDER BY label IS NULL, line_count DESC, label) = 1  -- if labelled
)
SELECT
  CAST(row_number() OVER (ORDER BY item) AS INTEGER) AS item_id,
  item,
  coalesce(label, text) AS label,  -- if labelled
  text AS label,                   -- unless labelled
  code_of(text) AS code,
  text_of(text) AS item_text,
  line_count
FROM named
WHERE NOT regexp_full_match(text, blank_marks())
  AND NOT (lower(text) IN ('nan', '-nan') AND upper(typeof(item)) IN ('FLOAT', 'DOUBLE'));

-- name: group_text
-- One of a group's values as text, after a prefix.
$prefix || coalesce(CAST($column AS VARCHAR), $missing);

-- name: group_names
-- A row per group. NULL is a group like any other.
SELECT *, CAST(row_number() OVER (ORDER BY text) AS INTEGER) AS group_id, code_of(text) AS code
FROM (
  SELECT group_key, concat_ws(chr(31), 'group', $texts) AS text, concat_ws(', ', $titles) AS title
  FROM (SELECT DISTINCT group_key FROM $lines WHERE basket IS NOT NULL)
);

-- name: baskets
-- A row per basket, whether or not it has an item. Its time is its earliest row's.
WITH baskets AS (
  SELECT basket, count(*) AS line_count,
    group_key,              -- if grouped
    min(moment) AS moment,  -- if timed
    min(customer) AS customer, max(customer) AS other_customer,  -- if has_customers
    sum(money(value)) AS value,  -- if valued
    min(weight) AS lightest, max(weight) AS heaviest, count(weight) AS weighed_lines,  -- if basket_weighted
  FROM $lines
  WHERE basket IS NOT NULL
  GROUP BY basket
    , group_key  -- if grouped
)
SELECT b.*,
  $cut_time AS time, $granule AS granule,  -- if lifespan
  g.group_id,                              -- if grouped
  1 AS group_id,                           -- unless grouped
  CAST(row_number() OVER (ORDER BY g.group_id) AS INTEGER) AS basket_id  -- if grouped unless distributed
  CAST(row_number() OVER () AS INTEGER) AS basket_id                     -- unless grouped unless distributed
  row_number() OVER () AS basket_id                                      -- if distributed
FROM baskets AS b
JOIN $group_names AS g ON g.group_key IS NOT DISTINCT FROM b.group_key  -- if grouped
;

-- name: occurrences
-- The lines as integers. An item may still occur twice in a basket. Sorted, a slice of them can be
-- read without passing over the rest.
SELECT b.basket_id, i.item_id,
  b.group_id,  -- if grouped
  l.value,     -- if valued
  l.degree,    -- if fuzzy
  $line_time AS moment,  -- if ordered
FROM $lines AS l
JOIN $baskets AS b ON b.basket = l.basket
  AND b.group_key IS NOT DISTINCT FROM l.group_key  -- if grouped
JOIN $items AS i ON i.item = l.item
LEFT JOIN $shelf_dates AS a ON a.item_id = i.item_id  -- if $shelf_dates
WHERE b.granule IS NOT NULL                           -- if lifespan
  AND coalesce(b.granule >= a.first, true) AND coalesce(b.granule <= a.last, true)  -- if $shelf_dates
ORDER BY b.basket_id  -- if $sliced
;

-- name: skipped
-- How many rows could not be used, by reason.
SELECT 'no basket key' AS reason,
  (SELECT count(*) FROM $lines) - (SELECT coalesce(sum(line_count), 0) FROM $baskets) AS row_count
UNION ALL
SELECT 'no item',
  (SELECT coalesce(sum(line_count), 0) FROM $baskets)
  - (SELECT coalesce(sum(line_count), 0) FROM $items);

-- name: groups
-- A row per set of baskets that is mined on its own, with its size, and the weight that makes a
-- score of 1.
SELECT
  group_id, g.code,                          -- if grouped
  1 AS group_id, CAST(0 AS BIGINT) AS code,  -- unless grouped
  count(*) - count(moment) AS baskets_without_time,  -- if timed
  CASE $weighing WHEN 'sum' THEN count(*) * max(unit) WHEN 'value' THEN max(unit)  -- if sums_weights
    ELSE sum(weight) END AS weight,  -- if sums_weights
  count(granule) AS baskets  -- if lifespan
  count(*) AS baskets        -- unless lifespan
FROM $baskets
JOIN $group_names AS g USING (group_id)  -- if grouped
GROUP BY group_id, g.code                -- if grouped
;

-- name: slice
-- The occurrences of one range of baskets. Steps that cannot spill to disk take a slice at a time.
SELECT * FROM $occurrences WHERE basket_id BETWEEN $first AND $last;

-- name: slice_counts
-- How many of a slice's baskets hold each item. Setting a bit per basket counts repeats once, with
-- fewer groups than DISTINCT needs.
WITH words AS (
  SELECT item_id, basket_id // 63 AS block, count(*) AS line_count,
    group_id,       -- if grouped
    1 AS group_id,  -- unless grouped
    weight,         -- if sums_weights
    bit_or(CAST(1 AS BIGINT) << (basket_id % 63)) AS word
  FROM $slice
  GROUP BY ALL
)
SELECT group_id, item_id, sum(bit_count(word)) AS count, sum(line_count) AS line_count,
  sum(bit_count(word) * weight) AS weight,  -- if sums_weights
FROM words
GROUP BY group_id, item_id;

-- name: item_counts
-- Each item as an itemset, with the number of baskets that hold it.
WITH counts AS (
  SELECT group_id, item_id, CAST(sum(count) AS BIGINT) AS count, sum(line_count) AS line_count,
    CAST(sum(weight) AS BIGINT) AS weight,  -- if sums_weights
  FROM $slice_counts
  GROUP BY group_id, item_id
)
SELECT c.*, i.code, xor(g.code, i.code) AS key, g.baskets
FROM counts AS c
JOIN $items AS i USING (item_id)
JOIN $groups AS g USING (group_id);

-- name: repeats
-- Whether any basket holds an item twice.
SELECT coalesce(bool_or(line_count > count), false) AS repeats FROM $item_counts;

-- name: listed_items
-- How many rows of one of the user's other tables name an item of the data.
SELECT count(*) AS items FROM $listed JOIN $items USING (item_text);

-- name: of_items
-- Every item's weight or support, or the default.
SELECT i.item_id, i.item_text, coalesce(n.number, $fallback) AS number
FROM $items AS i
LEFT JOIN $numbers AS n USING (item_text);

-- name: unlisted
-- Examples of items that have no weight or support.
SELECT item_text AS example FROM $numbers WHERE number IS NULL ORDER BY item_id LIMIT 3;

-- name: catalog
-- What the catalog says of each item of the data.
SELECT i.item_id, c.* EXCLUDE (item_text) FROM $items AS i LEFT JOIN $catalog AS c ON c.item_text = i.item_text;

-- name: uncategorised
-- How many items have no value in the catalog's --across column, and one of them.
SELECT count(*) AS items, min(label) AS example
FROM $items
WHERE item_id NOT IN (SELECT item_id FROM $catalog WHERE "across" IS NOT NULL);
