-- Next purchases: what a customer buys within some days after an item, against their own habits.

-- name: timeline
-- Each customer's baskets in time. One is *eligible* if the data goes on for the whole span after it,
-- and those are numbered from 0. A basket is in the future of the eligible ones from `earliest` up to,
-- but not including, `place`. Both numbers are running counts, read off at marks put among them.
WITH timed AS (
  SELECT group_id, cell AS customer_id, basket_id, $instant AS instant, $within AS span
  FROM $numbered
  WHERE moment IS NOT NULL AND customer IS NOT NULL
), ends AS (
  SELECT group_id, max($instant) AS last FROM $numbered GROUP BY group_id
), marks AS (
  SELECT t.group_id, customer_id, basket_id, instant, 'basket' AS mark,
    CASE WHEN instant + span <= last THEN 1 ELSE 0 END AS eligible
  FROM timed AS t
  JOIN ends AS e ON e.group_id = t.group_id
  UNION ALL SELECT group_id, customer_id, basket_id, instant, 'at', 0 FROM timed
  UNION ALL SELECT group_id, customer_id, basket_id, instant - span, 'ago', 0 FROM timed
), running AS (
  SELECT *, CAST(sum(eligible) OVER (
    PARTITION BY customer_id ORDER BY instant, eligible, basket_id, mark ROWS UNBOUNDED PRECEDING
  ) AS BIGINT) AS passed
  FROM marks
)
SELECT group_id, customer_id, basket_id,
  max(CASE WHEN eligible = 1 THEN passed - 1 END) AS number,
  max(CASE WHEN mark = 'ago' THEN passed END) AS earliest,
  max(CASE WHEN mark = 'at' THEN passed END) AS place
FROM running
GROUP BY group_id, customer_id, basket_id;

-- name: occasions
-- For each customer and item, a bitmap of the eligible baskets that hold it.
SELECT t.group_id, t.customer_id, o.item_id, t.number // 63 AS block,
  bit_or(CAST(1 AS BIGINT) << CAST(t.number % 63 AS INTEGER)) AS word
FROM $occurrences AS o
JOIN $timeline AS t ON t.basket_id = o.basket_id
WHERE t.number IS NOT NULL
  AND o.item_id NOT IN (SELECT item_id FROM $excluded WHERE item_id IS NOT NULL)  -- if $excluded
GROUP BY ALL;

-- name: futures
-- And of those that have it in their future. Each purchase adds only the baskets since the one
-- before, so that no two baskets are ever compared, and a heavy customer costs no more than a line each.
WITH runs AS (
  SELECT t.group_id, t.customer_id, o.item_id, t.place AS high,
    greatest(t.earliest, coalesce(lag(t.place) OVER (PARTITION BY t.customer_id, o.item_id ORDER BY t.place, t.earliest), 0)) AS low
  FROM $occurrences AS o
  JOIN $timeline AS t ON t.basket_id = o.basket_id
  WHERE t.place > t.earliest
    AND o.item_id NOT IN (SELECT item_id FROM $excluded WHERE item_id IS NOT NULL)  -- if $excluded
    AND o.item_id IN (SELECT item_id FROM $consequents)                             -- if $consequents
), parts AS (
  SELECT *, CAST(greatest(low - 63 * block, 0) AS INTEGER) AS first_bit, CAST(least(high - 63 * block, 63) AS INTEGER) AS end_bit
  FROM (SELECT *, unnest(range(low // 63, (high - 1) // 63 + 1)) AS block FROM runs WHERE low < high)
)
SELECT group_id, customer_id, item_id, block,
  bit_or((9223372036854775807 >> (63 - end_bit + first_bit)) << first_bit) AS word
FROM parts
GROUP BY group_id, customer_id, item_id, block;

-- name: common
-- Of either, the bitmaps of the items that reach the least count, with their total.
SELECT w.*, i.total, m.min_count
FROM $words AS w
JOIN (SELECT group_id, item_id, sum(bit_count(word)) AS total FROM $words GROUP BY group_id, item_id) AS i
  ON i.group_id = w.group_id AND i.item_id = w.item_id
JOIN $least_counts AS m ON m.group_id = w.group_id AND i.total >= m.min_count;

-- name: least_counts
-- The count that a rule needs in each group.
SELECT g.group_id, greatest(t.min_count, least_count(t.cut, g.baskets)) AS min_count
FROM $groups AS g
JOIN $thresholds AS t ON t.group_id = g.group_id;

-- name: in_timeline
-- The occurrences of the baskets that have a customer and a time.
SELECT * FROM $occurrences WHERE basket_id IN (SELECT basket_id FROM $timeline);

-- name: followed
-- How often one item is followed by another.
SELECT a.group_id, a.item_id, b.item_id AS partner_id,
  CAST(sum(bit_count(a.word & b.word)) AS BIGINT) AS count
FROM $occasions AS a
JOIN $futures AS b ON b.customer_id = a.customer_id AND b.block = a.block
WHERE (a.word & b.word) <> 0
  AND xor(a.item_id, b.item_id) % $batches = $batch  -- if $batches
GROUP BY a.group_id, a.item_id, b.item_id
HAVING sum(bit_count(a.word & b.word)) >= max(a.min_count);

-- name: volume
-- How many rows that join makes, and about how many different pairs of items.
SELECT coalesce(sum(a.items * b.items), 0) AS joined,
  least(sum(a.items * b.items), (SELECT count(DISTINCT item_id) FROM $futures) * (SELECT count(*) FROM (SELECT DISTINCT group_id, item_id FROM $occasions))) AS pairs
FROM (SELECT customer_id, block, count(*) AS items FROM $occasions GROUP BY ALL) AS a
JOIN (SELECT customer_id, block, count(*) AS items FROM $futures GROUP BY ALL) AS b USING (customer_id, block);

-- name: had
-- Each customer's occasions with each item. Whole numbers of `unit` add up the same in any order.
SELECT o.group_id, o.customer_id, o.item_id, CAST(sum(bit_count(o.word)) AS BIGINT) AS occasions,
  CAST(max(o.total) AS BIGINT) AS total, max(o.min_count) AS min_count,
  pow(2, 61 - ceil(log2(max(g.baskets) + 0.5))) AS unit
FROM $occasions AS o
JOIN $groups AS g ON g.group_id = o.group_id
GROUP BY o.group_id, o.customer_id, o.item_id;

-- name: habits
-- The share of each customer's eligible baskets that each item follows.
SELECT f.customer_id, f.item_id, sum(bit_count(f.word)) / max(c.eligible) AS share
FROM $futures AS f
JOIN (SELECT customer_id, count(number) AS eligible FROM $timeline GROUP BY customer_id) AS c
  ON c.customer_id = f.customer_id
GROUP BY f.customer_id, f.item_id;

-- name: next_counts
-- How often one item is followed by another, with what each customer's own habits would give: their
-- occasions, times their share.
SELECT r.group_id, r.item_id, r.partner_id, r.count, max(a.total) AS occasions,
  sum(CAST(floor(a.occasions * b.share * a.unit) AS BIGINT)) / max(a.unit) AS expected
FROM $followed AS r
JOIN $had AS a ON a.group_id = r.group_id AND a.item_id = r.item_id
JOIN $habits AS b ON b.customer_id = a.customer_id AND b.item_id = r.partner_id
GROUP BY r.group_id, r.item_id, r.partner_id, r.count;

-- name: by_item
-- For the kernel: rows in the order of their items, with the number that they are joined `at`.
SELECT (CAST(group_id AS BIGINT) << 32) + item_id AS item, $columns,
  CAST(customer_id AS BIGINT) << 32            -- unless $in_blocks
  (CAST(customer_id AS BIGINT) << 32) + block  -- if $in_blocks
  AS "at"
FROM $rows
ORDER BY item;

-- name: by_customer
-- For the kernel: the other side of the join, in the order of that number.
SELECT item_id, $value AS value,
  CAST(customer_id AS BIGINT) << 32            -- unless $in_blocks
  (CAST(customer_id AS BIGINT) << 32) + block  -- if $in_blocks
  AS "at"
FROM $rows
ORDER BY "at";

-- name: next_rules
-- A row per item and item that its buyers come back for.
SELECT
  n.group_id, a.item,
  b.item AS partner,
  a.label AS item_label,
  b.label AS partner_label,
  n.count, n.occasions,
  n.count / n.occasions AS confidence,
  n.expected,
  n.count / n.expected AS adjusted_lift
FROM $_next_counts AS n
JOIN $_items AS a ON a.item_id = n.item_id
JOIN $_items AS b ON b.item_id = n.partner_id
WHERE n.count / n.occasions >= $min_confidence;

-- name: first
-- The next purchase that habits explain least, and how many rules there are.
SELECT *, count(*) OVER () AS rules FROM $next_rules ORDER BY count - expected DESC, item_label, partner_label LIMIT 1;
