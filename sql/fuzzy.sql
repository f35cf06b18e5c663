-- Fuzzy intervals: a number belongs in part to its two neighbouring peaks, so that 29 and 30 are
-- not unrelated. An itemset's weighted support is the mean, over rows, of the product of its items'
-- degrees. No degree is above 1, so plain support bounds it, and the search is the plain one.

-- name: peaks
-- Values at even steps through a column's sorted numbers.
WITH numbers AS (
  SELECT value, row_number() OVER (ORDER BY value) - 1 AS place, count(*) OVER () AS n
  FROM (
    SELECT $number AS value FROM $source
    WHERE $where  -- if $where
  )
  WHERE isfinite(value)
)
SELECT DISTINCT value
FROM numbers
WHERE place IN (SELECT step * (n - 1) // ($bins - 1) FROM range($bins) AS steps(step), (SELECT max(n) AS n FROM numbers))
ORDER BY value;

-- name: share(number, peaks, above)
-- The degree to which a number belongs to the first peak that is not below it.
CASE
  WHEN NOT coalesce(isfinite($number), false) THEN NULL
  WHEN $above = 1 THEN 1
  ELSE ($number - list_extract($peaks, $above - 1)) / (list_extract($peaks, $above) - list_extract($peaks, $above - 1))
END;

-- name: between_peaks
-- A number's two items, with their degrees.
flatten(list_transform([len(list_filter([$peaks], lambda peak: peak < $number)) + 1], lambda above: [
  {'name': [$names][above], 'degree': share($number, [$peaks], above)},
  {'name': [$names][above - 1], 'degree': 1 - share($number, [$peaks], above)}
]));

-- name: crisp
-- The one item of a cell that is no number.
[{'name': $item, 'degree': 1e0}];

-- name: of_row
-- All of a row's items.
list_filter(flatten([$cells]), lambda item: item.name IS NOT NULL AND item.degree > 0);

-- name: lines
-- The lines, with the degree beside the item.
SELECT * EXCLUDE (item), item.name AS item, item.degree AS degree FROM $lines;

-- name: clashes
-- The peaks of one column, which no itemset holds two of.
WITH peaks AS (SELECT item_id, regexp_extract(item, '^(.*)~', 1) AS name FROM $items WHERE contains(item, '~'))
SELECT a.item_id, b.item_id AS clash_id FROM peaks AS a JOIN peaks AS b ON b.name = a.name AND b.item_id <> a.item_id;

-- name: score
-- Found itemsets with their weighted support. Whole units add up the same in any order.
WITH products AS (
  SELECT m.key, CAST(round(product(o.degree) * 1e13) AS BIGINT) AS units
  FROM $matched_items AS m
  JOIN $occurrences AS o ON o.basket_id = m.basket_id AND o.item_id = m.item_id
  GROUP BY m.key, m.basket_id
)
SELECT f.*, s.units / 1e13 / g.baskets AS score
FROM $found AS f
JOIN (SELECT key, sum(units) AS units FROM products GROUP BY key) AS s USING (key)
JOIN $groups AS g USING (group_id);
