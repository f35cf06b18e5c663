-- Sequences: the orders in which baskets hold the items of a frequent itemset, level by level, as in
-- Zaki's SPADE (2001). A sequence is its `parent` and one more item. Each level is three steps:
-- candidates, matches, frequent.
--
-- A match is a sequence in one basket. `reached` is the earliest time by which the basket has gone
-- through it. `back` is the same with time running backwards, so one pass also counts the reverse.
--
--   H at 1, C at 2 and 4, P at 3. H is reached at 1, H P at 3, and H P C at 4. Backwards, C is
--   reached at 4, C P at 3 and C P H at 1: the basket holds the reverse of C P H.

-- name: candidates
-- Each sequence of the last level, with each item that makes its items a larger one of the itemsets.
SELECT row_number() OVER (ORDER BY s.sequence_id, m.item_id) AS sequence_id, s.sequence_id AS parent,
  s.group_id, m.key, m.item_id, list_append(s.item_ids, m.item_id) AS item_ids, s.count AS parent_count
FROM (SELECT key, unnest(item_ids) AS item_id FROM $itemsets WHERE len(item_ids) = $size) AS m
JOIN $items AS i ON i.item_id = m.item_id
JOIN $level AS s ON s.key = xor(m.key, i.code);

-- name: matches
-- The candidates in each basket. A basket that holds H P C also holds H C, so the last item's times
-- come from a sibling of the parent. Only an item that is repeated has a list of them.
WITH kept AS MATERIALIZED (SELECT * FROM $matches SEMI JOIN $level USING (sequence_id))
SELECT c.sequence_id, c.parent, r.basket_id, r.item_id, r.first, r.last, r.times,
  CASE WHEN r.first > l.reached THEN r.first
    WHEN r.last > l.reached THEN list_min(list_filter(r.times, lambda t: t > l.reached))
  END AS reached,
  CASE WHEN r.last < l.back THEN r.last
    WHEN r.first < l.back THEN list_max(list_filter(r.times, lambda t: t < l.back))
  END AS back
FROM kept AS l
JOIN kept AS r ON r.parent = l.parent AND r.basket_id = l.basket_id
JOIN $candidates AS c ON c.parent = l.sequence_id AND c.item_id = r.item_id
WHERE r.last > l.reached OR r.first < l.back;

-- name: counts
-- How many baskets hold each candidate, and its reverse.
SELECT sequence_id, count(reached) AS count, count(back) AS reverse_count FROM $matches GROUP BY sequence_id;

-- name: frequent
-- The next level: the candidates that reach their group's least count.
SELECT c.*, n.count, n.reverse_count
FROM $candidates AS c
JOIN $counts AS n ON n.sequence_id = c.sequence_id
JOIN $groups AS g ON g.group_id = c.group_id
WHERE n.count >= g.min_count;

-- name: singles
-- Level 1: the items of the itemsets. Their count is that of all their baskets, with a time or without.
SELECT key AS sequence_id, group_id, key, item_id, [item_id] AS item_ids, count
FROM $item_counts
SEMI JOIN (SELECT group_id, unnest(item_ids) AS item_id FROM $itemsets WHERE len(item_ids) = 2) AS m
  USING (group_id, item_id);

-- name: lines
-- Those items' lines that have a time, with that as a number.
SELECT s.sequence_id, s.group_id, o.basket_id, o.item_id, $instant AS instant
FROM $occurrences AS o
JOIN $singles AS s ON s.item_id = o.item_id
  AND s.group_id = o.group_id  -- if grouped
WHERE o.moment IS NOT NULL;

-- name: first_matches
-- Level 1 in each basket: a row per item, however many lines it has.
WITH spans AS MATERIALIZED (
  SELECT sequence_id, basket_id, item_id, min(instant) AS first, max(instant) AS last FROM $lines GROUP BY ALL
), repeated AS (
  SELECT basket_id, item_id, list(instant) AS times
  FROM $lines SEMI JOIN (SELECT * FROM spans WHERE first < last) AS s USING (basket_id, item_id)
  GROUP BY basket_id, item_id
)
SELECT s.*, 0 AS parent, r.times, s.first AS reached, s.last AS back
FROM spans AS s
LEFT JOIN repeated AS r ON r.basket_id = s.basket_id AND r.item_id = s.item_id;

-- name: for_kernel
-- The lines as the kernel takes them, with the time in place of a value.
SELECT group_id, basket_id, item_id, instant AS value FROM $lines;

-- name: listed
-- The sequences whose items are a frequent itemset. Under constraints, the others are only their starts.
SELECT s.group_id, s.item_ids, s.count, s.reverse_count, s.parent_count, f.count AS itemset_count
FROM $level AS s
JOIN $frequent AS f ON f.key = s.key;

-- name: stored
-- What a model keeps. Every order of every frequent itemset could have been tested.
WITH named AS (
  SELECT *, list_select((SELECT items FROM $dictionary), item_ids) AS items,
    list_select((SELECT labels FROM $dictionary), item_ids) AS labels,  -- if labelled
  FROM $listed
)
SELECT s.group_id, s.item_ids, s.items, s.count, s.reverse_count, s.parent_count, s.itemset_count, o.orders,
  array_to_string(s.labels, ' → ') AS sequence  -- if labelled
  array_to_string(s.items, ' → ') AS sequence   -- unless labelled
FROM named AS s
JOIN (
  SELECT group_id, sum(gamma(len(item_ids) + 1)) AS orders FROM $frequent WHERE len(item_ids) > 1 GROUP BY group_id
) AS o ON o.group_id = s.group_id;

-- name: sequences
-- A row per sequence. It is directed if its count and its reverse's differ by more than chance.
SELECT s.group_id, s.sequence, s.items, CAST(len(s.item_ids) AS BIGINT) AS size, s.count,
  s.count / g.baskets AS support,
  s.count / s.parent_count AS confidence,
  s.count / s.itemset_count AS in_order,
  s.reverse_count,
  s.count > s.reverse_count
    AND deviance(s.count, (s.count + s.reverse_count) / 2) + deviance(s.reverse_count, (s.count + s.reverse_count) / 2)
      >= ln(s.orders / $significance) AS is_directed,
  CAST(row_number() OVER (PARTITION BY s.group_id ORDER BY s.count - s.reverse_count DESC, s.item_ids) AS BIGINT) AS rank
FROM $_sequences AS s
JOIN $_groups AS g ON g.group_id = s.group_id;

-- name: orderless
-- A line for the summary, if there is no sequence, and hardly a basket has two times.
SELECT CASE WHEN (SELECT count(*) FROM $pairs) > 0 THEN NULL
    WHEN baskets = 0 THEN 'Each' || $text
    WHEN 20 * baskets < (SELECT count(*) FROM $baskets) THEN 'Nearly every' || $text
  END AS note
FROM (
  SELECT count(*) AS baskets FROM (SELECT basket_id FROM $occurrences GROUP BY basket_id HAVING min(moment) < max(moment))
);

-- name: directed
-- The directed sequences, best first.
SELECT rank, * EXCLUDE (rank) FROM $sequences WHERE is_directed ORDER BY rank, count - reverse_count DESC, sequence;

-- name: best
-- The best of those, and how many they are.
SELECT *, count(*) OVER () AS "all directed" FROM $directed ORDER BY rank, count - reverse_count DESC, sequence LIMIT 1;
