-- The product table: what it says of each item, and the items and labels that lines look up in it.

-- name: rows
-- The rows of a product table.
SELECT DISTINCT text_of($item) AS item_text, CAST($across AS VARCHAR) AS "across",
  $columns                           -- if $columns
  * EXCLUDE ("item of the catalog")  -- unless $columns
FROM $source AS "row of the catalog"
WHERE $item IS NOT NULL;

-- name: if_present
-- A cell of a column that a script's catalog may lack.
list_extract(
  json_extract_string(to_json("row of the catalog"), '$.*'),
  list_position(list_transform(json_keys(to_json("row of the catalog")), lambda key: lower(key)), $name)
);

-- name: listed_twice
-- Examples of items that have several rows.
SELECT item_text AS example FROM $listed GROUP BY item_text HAVING count(*) > 1 ORDER BY item_text LIMIT 3;

-- name: not_in_source
-- Those of some names that are no column of the source.
SELECT name AS example
FROM (SELECT unnest([$names]) AS name),
  (SELECT json_keys(to_json("whole row")) AS own FROM (SELECT * FROM $source LIMIT 1) AS "whole row")
WHERE NOT list_contains(list_transform(own, lambda key: lower(key)), lower(name));

-- name: varying
-- An item whose rows differ in a column, if there is one.
SELECT item_text
FROM (SELECT DISTINCT text_of($item) AS item_text, $column AS cell FROM $source WHERE $item IS NOT NULL)
GROUP BY item_text
HAVING count(*) > 1
LIMIT 1;

-- name: entries
-- The item and the label that each key stands for.
SELECT DISTINCT text_of($key) AS item_text,
  text_of($item) AS item,  -- if $is_text
  $item AS item,           -- unless $is_text
  nullif(trim(CAST($label AS VARCHAR)), '') AS label
FROM $source
WHERE $key IS NOT NULL;

-- name: unmatched
-- How many lines have a key that no entry has, one such key, and how many lines do match.
SELECT count(*) - count(e.item_text) AS lines, count(e.item_text) AS matched,
  min(CASE WHEN e.item_text IS NULL THEN CAST(l.item AS VARCHAR) END) AS example
FROM $lines AS l
LEFT JOIN $entries AS e ON e.item_text = text_of(l.item)
WHERE l.item IS NOT NULL;

-- name: looked_up
-- The lines with their entry's item, label or both. A line without an entry gets none.
SELECT
  l.* EXCLUDE (item, label), e.item, e.label  -- if $item if $label
  l.* EXCLUDE (item), e.item                  -- if $item unless $label
  l.* EXCLUDE (label), e.label                -- unless $item
FROM $lines AS l
LEFT JOIN $entries AS e ON e.item_text = text_of(l.item);
