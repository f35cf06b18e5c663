-- From any source to `lines`, and from the user's other tables to facts about items.

-- name: row_key
-- A key for layouts in which each row is a basket.
row_number() OVER ();

-- name: present
-- 1 if a column has a value, else NULL.
CASE WHEN $column IS NOT NULL THEN 1 END;

-- name: composite_key
-- Several columns as one value, which is NULL if any part is.
CASE WHEN len(list_filter([$present], lambda part: part IS NULL)) = 0 THEN $key END;

-- name: trimmed(text)
-- Text without spaces around it, or NULL. Looking at its ends is quicker than trimming.
CASE WHEN $text >= '!' AND NOT ends_with($text, ' ') THEN $text ELSE nullif(trim($text), '') END;

-- name: lines
-- A row per basket and item that passes --where, repeats and gaps included. An empty list of items
-- gives one row without an item, so that its basket counts.
WITH chosen AS (
  SELECT
    trimmed(CAST($label AS VARCHAR)) AS label,             -- if labelled
    CASE WHEN NOT is_missing(CAST($customer AS VARCHAR))            -- if has_customers
      THEN nullif(CAST($customer AS VARCHAR), '') END AS customer,  -- if has_customers
    $moment AS moment,                                     -- if $moment
    $utc AS utc,                                           -- if $utc
    $weight AS weight,                                     -- if basket_weighted
    $group_key AS group_key,                               -- if grouped
    CAST($value AS DOUBLE) AS amount,                      -- if valued
    $basket AS basket, $item AS item
  FROM $source
  WHERE $where  -- if $where
)
SELECT
  * EXCLUDE (item),                                                                   -- unless valued
  * EXCLUDE (item, amount), CASE WHEN abs(amount) < 1e300 THEN amount END AS value,  -- if valued
  unnest(CASE WHEN len(item) > 0 THEN item ELSE [NULL] END) AS item  -- if $listed
  item                                                               -- unless $listed
FROM chosen;

-- name: folded
-- The lines with their items in lower case.
SELECT * EXCLUDE (item), lower(item) AS item FROM $lines;

-- name: whole_items
-- The lines with their items as whole numbers.
SELECT * EXCLUDE (item), TRY_CAST(item AS BIGINT) AS item FROM $lines;

-- name: valueless
-- A line for the summary, if some rows have no value.
SELECT CASE WHEN count(*) > count(value) THEN
  '--value is empty or no number in ' || (count(*) - count(value)) || ' of the rows, which count 0.'
END AS note
FROM $lines;

-- name: span
-- The time that the data covers.
SELECT CAST(min(moment) AS VARCHAR) AS first_time, CAST(max(moment) AS VARCHAR) AS last_time
FROM $lines
WHERE basket IS NOT NULL;

-- name: has_item
-- A row if some line has this item.
SELECT 1 AS found FROM $lines WHERE text_of(item) = text_of($text) LIMIT 1;

-- name: shares_item
-- A row if a column of another table has one of the lines' items.
SELECT 1 AS found FROM $lines WHERE text_of(item) IN (SELECT text_of($column) FROM $source) LIMIT 1;

-- name: listed
-- One of the user's other tables: the text of an item, and the facts about it.
SELECT text_of($item) AS item_text, $facts FROM $source;

-- name: numbers
-- Each listed item's number: a weight or a support.
SELECT DISTINCT item_text, $number AS number FROM $listed WHERE item_text IS NOT NULL;

-- name: out_of_range
-- Examples of numbers that are missing, not finite or out of range.
SELECT item_text || ': ' || coalesce(CAST(number AS VARCHAR), 'NULL') AS example
FROM $numbers
WHERE number IS NULL OR NOT number BETWEEN $least AND $most
ORDER BY item_text
LIMIT 3;

-- name: conflicting
-- Examples of items that have two numbers.
SELECT item_text || ': ' || min(number) || ' and ' || max(number) AS example
FROM $numbers
GROUP BY item_text
HAVING count(*) > 1
ORDER BY item_text
LIMIT 3;

-- name: paths
-- Each row of a hierarchy, with its ancestors as a list. An item may have several rows.
SELECT DISTINCT item_text, list_filter([$names], lambda name: name IS NOT NULL) AS ancestors
FROM $listed;

-- name: availability
-- The first and last granule of each item listed. Either may be NULL: no known limit.
SELECT item_text, $cut_from AS valid_from, $cut_to AS valid_to, $first AS first, $last AS last
FROM $listed;

-- name: ages
-- Each basket's time, and whether it is less than a span older than the newest.
WITH baskets AS (
  SELECT basket, min(moment) AS moment, min($instant) AS instant, max($span) AS span,
    group_key,  -- if grouped
  FROM $lines
  WHERE basket IS NOT NULL
  GROUP BY ALL
)
SELECT *, instant + span > (SELECT max(instant) FROM baskets) AS is_recent FROM baskets;

-- name: in_the_future
-- The newest time, if that has not come yet and would leave next to nothing of the data.
SELECT CAST(max(moment) AS DATE) AS example
FROM $ages
HAVING max(moment) > make_timestamp(epoch_us(current_timestamp)) + INTERVAL 2 DAY
  AND 100 * count(CASE WHEN is_recent THEN 1 END) < count(moment);

-- name: window
-- A line for the summary.
SELECT 'Only the last ' || $length || ' are counted, up to ' || CAST(max(moment) AS VARCHAR) || '. Baskets left out: '
  || count(CASE WHEN NOT is_recent THEN 1 END) || ' older, ' || (count(*) - count(moment)) || ' without a time.' AS note
FROM $ages;

-- name: latest
-- The lines of the recent baskets.
SELECT l.*
FROM $lines AS l
SEMI JOIN (SELECT * FROM $ages WHERE is_recent) AS b ON b.basket = l.basket
  AND b.group_key IS NOT DISTINCT FROM l.group_key  -- if grouped
;
