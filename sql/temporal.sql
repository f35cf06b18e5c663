-- Lifespan rules: an itemset is judged among the baskets of its window, the intersection of its
-- items' lifespans.
--
-- That support is not downward closed, so Apriori's subset pruning would lose answers. But two items
-- fix a window: the one that starts last, and the one that ends first. Every such anchor pair is
-- tested, and then extended only by items whose lifespans cover its own.
--
--   A sells on days 1-9 and B on 4-12: AB's window is 4-9. C (2-10) may extend it; D (5-8) may not,
--   and ABD is found from D. A day, or whatever unit time is cut into, is a granule.

-- name: score
-- The found itemsets whose window is long enough, with their support in it as the score.
WITH windows AS (
  SELECT m.key, max(s.first) AS first, min(s.last) AS last,
    max(s.valid_from) AS valid_from, min(s.valid_to) AS valid_to,
    min(s.baskets_through) - max(s.baskets_before) AS baskets
  FROM (SELECT group_id, key, unnest(item_ids) AS item_id FROM $found) AS m
  JOIN $lifespans AS s USING (group_id, item_id)
  GROUP BY m.key
  HAVING bool_and(s.is_eligible) AND min(s.last) - max(s.first) + 1 >= max(s.min_duration)
)
SELECT f.*, w.first, w.last, w.valid_from, w.valid_to, w.baskets, f.count / w.baskets AS score
FROM $found AS f
JOIN windows AS w USING (key);

-- name: order
-- The items as classes. The item that starts last leads, and of the rest the one that ends first
-- comes second.
SELECT c.*, c.key AS class_id,
  s.first AS priority,
  s.last AS closing,
  CAST(greatest(s.least_baskets, 1) AS DOUBLE) AS scale
FROM $item_counts AS c
JOIN $lifespans AS s USING (group_id, item_id)
WHERE s.is_eligible;

-- name: anchors
-- The pairs as classes, if their window is long enough. Its baskets are the scale.
SELECT p.class_id, p.group_id,
  CAST(least(a.baskets_through, b.baskets_through) - a.baskets_before AS DOUBLE) AS scale
FROM $level AS p
JOIN $lifespans AS a ON a.group_id = p.group_id AND a.item_id = p.item_ids[1]
JOIN $lifespans AS b ON b.group_id = p.group_id AND b.item_id = p.item_id
WHERE least(a.last, b.last) - a.first + 1 >= a.min_duration;

-- name: granules
-- The number of baskets in each granule that has any.
SELECT group_id, granule, time, count(*) AS baskets
FROM $baskets
WHERE granule IS NOT NULL
GROUP BY group_id, granule, time;

-- name: observed
-- Each item's interval, from the first granule in which it was sold to the last.
WITH seen AS (
  SELECT b.group_id, o.item_id, min(b.granule) AS first, max(b.granule) AS last
  FROM $occurrences AS o
  JOIN $baskets AS b ON b.basket_id = o.basket_id
  GROUP BY b.group_id, o.item_id
)
SELECT s.*, f.time AS valid_from, l.time AS valid_to
FROM seen AS s
JOIN $granules AS f ON f.group_id = s.group_id AND f.granule = s.first
JOIN $granules AS l ON l.group_id = s.group_id AND l.granule = s.last;

-- name: shelved
-- Each item's interval by its shelf dates, if it has any. An open end is that of the data.
WITH data AS (
  SELECT group_id, min(granule) AS first, max(granule) AS last, min(time) AS valid_from, max(time) AS valid_to
  FROM $granules
  GROUP BY group_id
)
SELECT o.group_id, o.item_id,
  if(a.item_id IS NULL, o.first, coalesce(a.first, d.first)) AS first,
  if(a.item_id IS NULL, o.last, coalesce(a.last, d.last)) AS last,
  if(a.item_id IS NULL, o.valid_from, coalesce(a.valid_from, d.valid_from)) AS valid_from,
  if(a.item_id IS NULL, o.valid_to, coalesce(a.valid_to, d.valid_to)) AS valid_to
FROM $observed AS o
JOIN data AS d ON d.group_id = o.group_id
LEFT JOIN $shelf_dates AS a ON a.item_id = o.item_id;

-- name: lifespans
-- Each item's first and last granule, and running totals of baskets up to them, so that the baskets
-- in any intersection of lifespans are one subtraction away. `least_baskets` are those of the
-- shortest window that starts with the item and is long enough.
WITH data AS (
  SELECT group_id, max(granule) - min(granule) + 1 AS span FROM $granules GROUP BY group_id
), spans AS (
  SELECT s.*, greatest($min_granules, least_count($min_share, d.span)) AS min_duration
  FROM $intervals AS s
  JOIN data AS d ON d.group_id = s.group_id
), marks AS (
  SELECT group_id, granule, baskets FROM $granules
  UNION ALL
  SELECT group_id, unnest([first - 1, last, first + min_duration - 1]) AS granule, 0 FROM spans
), totals AS (
  SELECT group_id, granule,
    CAST(sum(sum(baskets)) OVER (PARTITION BY group_id ORDER BY granule) AS BIGINT) AS baskets
  FROM marks
  GROUP BY group_id, granule
)
SELECT s.*,
  earlier.baskets AS baskets_before,
  through.baskets AS baskets_through,
  shortest.baskets - earlier.baskets AS least_baskets,
  s.last - s.first + 1 >= s.min_duration
    AND s.last >= (SELECT value FROM $obsolete_before)  -- if $obsolete_before
    AS is_eligible
FROM spans AS s
JOIN totals AS earlier ON earlier.group_id = s.group_id AND earlier.granule = s.first - 1
JOIN totals AS through ON through.group_id = s.group_id AND through.granule = s.last
JOIN totals AS shortest
  ON shortest.group_id = s.group_id AND shortest.granule = s.first + s.min_duration - 1;

-- name: segments
-- For counting rules' sides: the baskets in cells that no window cuts through. A cell goes by its
-- first granule.
WITH marks AS (
  SELECT group_id, unnest([first, last + 1]) AS granule, true AS is_cut FROM $wanted
  UNION ALL
  SELECT group_id, granule, false FROM $granules
), segments AS (
  SELECT group_id, granule,
    max(CASE WHEN bool_or(is_cut) THEN granule END)
      OVER (PARTITION BY group_id ORDER BY granule) AS cell
  FROM marks
  GROUP BY group_id, granule
)
SELECT b.*, s.cell
FROM $baskets AS b
JOIN segments AS s USING (group_id, granule)
WHERE s.cell IS NOT NULL;

-- name: in_windows
-- Each wanted itemset's count over the cells of its window.
SELECT w.key, w.first, w.last, CAST(sum(t.count) AS BIGINT) AS count
FROM $wanted AS w
JOIN $tallies AS t ON t.key = w.key AND t.cell BETWEEN w.first AND w.last
GROUP BY w.key, w.first, w.last;

-- name: shelf_dates
-- The known intervals of the items that the data has.
SELECT DISTINCT i.item_id, i.label, a.valid_from, a.valid_to, a.first, a.last
FROM $availability AS a
JOIN $items AS i USING (item_text);

-- name: bad_shelf_dates
-- Examples of items with several intervals, or with one that ends before it starts.
SELECT label AS example
FROM $shelf_dates
GROUP BY item_id, label
HAVING count(*) > 1 OR bool_or(first > last)
ORDER BY item_id
LIMIT 3;

-- name: skipped
-- The rows skipped so far, and those that have no place in any lifespan.
WITH timeless AS (
  SELECT count(*) AS row_count
  FROM $lines AS l
  JOIN $baskets AS b ON b.basket = l.basket AND b.granule IS NULL
    AND b.group_key IS NOT DISTINCT FROM l.group_key  -- if grouped
  JOIN $items AS i ON i.item = l.item
)
SELECT reason, row_count FROM $skipped
UNION ALL
SELECT 'basket has no time', row_count FROM timeless
UNION ALL
SELECT 'sold outside its availability',
  (SELECT coalesce(sum(line_count), 0) FROM $items) - (SELECT count(*) FROM $occurrences) - row_count
FROM timeless;

-- name: too_short
-- A line for the summary, if --min-duration rules out any item.
SELECT 'On sale for less than --min-duration (' || max(min_duration) || '), and so in no itemset: '
  || count(DISTINCT item_id) || ' of the items.' AS note
FROM $lifespans
WHERE last - first + 1 < min_duration;
