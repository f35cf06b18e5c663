-- Counts given itemsets, whatever their support, in each cell of baskets: a period, say.
--
-- The baskets are laid out in blocks of 63, none of which spans two cells. An item is a word per
-- block, and an itemset the AND of its items' words.

-- name: cells
-- The baskets that are in a cell: a set of baskets that is counted apart from the others.
SELECT *, $cell AS cell FROM $baskets WHERE $cell IS NOT NULL;

-- name: one_cell
-- The cell of all baskets.
SELECT 0 AS cell;

-- name: cell_sizes
-- The number of baskets in each cell.
SELECT group_id, cell, count(*) AS baskets FROM $cells GROUP BY group_id, cell;

-- name: workload
-- How many baskets there are to look at: for each wanted itemset, those of its rarest item.
SELECT coalesce(sum(count), 0) AS baskets
FROM (
  SELECT min(c.count) AS count
  FROM (SELECT key, unnest(item_ids) AS item_id FROM $wanted) AS m
  JOIN (SELECT item_id, sum(count) AS count FROM $item_counts GROUP BY item_id) AS c USING (item_id)
  GROUP BY m.key
);

-- name: places
-- Each basket's bit and block. A block goes by its first basket. The shift keeps each sort small.
WITH numbered AS (
  SELECT basket_id, group_id, cell,
    weight,  -- if sums_weights
    row_number() OVER (
      PARTITION BY
        weight,  -- if sums_weights
        group_id, cell, basket_id >> 20
      ORDER BY basket_id
    ) - 1 AS place
  FROM $cells
)
SELECT *,
  CAST(place % 63 AS INTEGER) AS bit,
  min(basket_id) OVER (
    PARTITION BY
      weight,  -- if sums_weights
      group_id, cell, basket_id >> 20, place // 63
  ) AS block
FROM numbered;

-- name: item_words
-- A bitmap of baskets for each item that is wanted; empty words are left out.
SELECT
  p.weight,  -- if sums_weights
  p.group_id, o.item_id, p.cell, p.block,
  bit_or(CAST(1 AS BIGINT) << p.bit) AS word
FROM $occurrences AS o
JOIN $places AS p ON p.basket_id = o.basket_id
WHERE o.item_id IN (SELECT unnest(item_ids) FROM $wanted)
GROUP BY ALL;

-- name: members
-- A row per wanted itemset and item, with the item's place from the rarest on, and the itemset's two
-- rarest. An itemset of no group is counted in all.
WITH placed AS (
  SELECT m.key, m.group_id, m.item_id,
    count(*) OVER (PARTITION BY m.key) AS size,
    row_number() OVER (PARTITION BY m.key ORDER BY c.count, m.item_id) AS place
  FROM (SELECT DISTINCT key, group_id, item_id
        FROM (SELECT key, group_id, unnest(item_ids) AS item_id FROM $wanted)) AS m
  JOIN (SELECT item_id, sum(count) AS count FROM $item_counts GROUP BY item_id) AS c USING (item_id)
)
SELECT *,
  max(CASE WHEN place = 1 THEN item_id END) OVER (PARTITION BY key) AS rarest,
  max(CASE WHEN place = least(size, 2) THEN item_id END) OVER (PARTITION BY key) AS second
FROM placed;

-- name: pair_words
-- A bitmap for each such pair. Many itemsets share one, and it has few words that are not empty. The
-- second items come from a list, or the planner may pair all the words of each block first.
WITH pairs AS (
  SELECT group_id, rarest, list(second) AS seconds FROM (SELECT DISTINCT group_id, rarest, second FROM $members)
  GROUP BY group_id, rarest
), halves AS (
  SELECT p.group_id, p.rarest, unnest(p.seconds) AS second, r.cell, r.block, r.word,
    r.weight,  -- if sums_weights
  FROM pairs AS p
  JOIN $item_words AS r ON r.item_id = p.rarest
    AND r.group_id = p.group_id  -- unless $in_all_groups
)
SELECT
  r.weight,  -- if sums_weights
  r.group_id, r.rarest, r.second, r.cell, r.block, r.word & s.word AS word
FROM halves AS r
JOIN $item_words AS s ON s.block = r.block AND s.item_id = r.second
WHERE (r.word & s.word) <> 0;

-- name: matches
-- A bitmap of the baskets that hold each wanted itemset: its pair's AND its other items'. These come
-- from a list, or the planner may join their words first.
WITH itemsets AS (
  SELECT key, group_id, rarest, second, list(item_id) AS others
  FROM $members
  WHERE place > 2 OR place = size
  GROUP BY ALL
), paired AS (
  SELECT m.key, p.cell, p.block, p.word, len(m.others) AS needed, unnest(m.others) AS item_id,
    p.weight,  -- if sums_weights
  FROM itemsets AS m
  JOIN $pair_words AS p ON p.rarest = m.rarest AND p.second = m.second
    AND p.group_id = m.group_id  -- unless $in_all_groups
)
SELECT
  p.weight,  -- if sums_weights
  p.key, p.cell, p.block,
  bit_and(p.word & w.word) AS word
FROM paired AS p
JOIN $item_words AS w ON w.block = p.block AND w.item_id = p.item_id AND (p.word & w.word) <> 0
GROUP BY ALL
HAVING count(*) = max(p.needed) AND bit_and(p.word & w.word) <> 0;

-- name: tallies
-- The count of each wanted itemset in each cell in which it occurs.
SELECT key, cell,
  CAST(sum(bit_count(word) * weight) AS BIGINT) AS weight,  -- if sums_weights
  CAST(sum(bit_count(word)) AS BIGINT) AS count
FROM $matches
GROUP BY key, cell;

-- name: value_volume
-- How many values must be added up, if that is too many.
SELECT sum(count * len(item_ids)) AS example FROM $frequent WHERE len(item_ids) > 1
HAVING sum(count * len(item_ids)) > $most;

-- name: with_rules
-- The itemsets that have rules.
SELECT * FROM $frequent WHERE len(item_ids) > 1;

-- name: matched_items
-- With a cell per basket: a row per itemset, basket that holds it, and item. Again from a list.
SELECT h.key, h.cell AS basket_id, unnest(m.item_ids) AS item_id
FROM $matches AS h
JOIN (SELECT key, list(item_id) AS item_ids FROM $members GROUP BY key) AS m ON m.key = h.key;

-- name: values
-- For each itemset and item, what the item's lines were worth in the baskets that hold the
-- itemset; and what the itemset's lines, and those whole baskets, were worth.
WITH worth AS (
  SELECT basket_id, item_id, sum(money(value)) AS value FROM $occurrences GROUP BY basket_id, item_id
), sums AS (
  SELECT m.key, m.item_id, sum(w.value) AS value, sum(b.value) AS basket_value
  FROM $matched_items AS m
  JOIN worth AS w ON w.basket_id = m.basket_id AND w.item_id = m.item_id
  JOIN $baskets AS b ON b.basket_id = m.basket_id
  GROUP BY m.key, m.item_id
)
SELECT key, item_id, value, sum(value) OVER (PARTITION BY key) AS itemset_value, basket_value
FROM sums;
