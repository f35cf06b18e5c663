-- What passes between DuckDB and the kernel.

-- name: ranked
-- What the kernel knows of each item, in order: it counts ranks from 0.
SELECT
  r.item_id, r.code, r.group_id, g.code AS group_code,
  r.count, r.min_count, r.position, CAST(r.leads AS INTEGER) AS leads,
  r.weight, r.min_weight        -- if carried
  0 AS weight, 0 AS min_weight  -- unless carried
FROM $ranked AS r
JOIN $groups AS g USING (group_id)
ORDER BY r.rank;

-- name: kin
-- The pairs that may not share an itemset, as ranks.
SELECT a.rank - 1 AS rank, b.rank - 1 AS kin
FROM $kin AS k
JOIN $ranked AS a ON a.item_id = k.item_id
JOIN $ranked AS b ON b.item_id = k.kin_id AND b.group_id = a.group_id
ORDER BY a.rank;

-- name: anchors
-- Each leader's second items, with the least count of the class that the two anchor.
SELECT a.rank - 1 AS rank, b.rank - 1 AS "second", g.min_count
FROM $growing AS g
JOIN $ranked AS a ON a.group_id = g.group_id AND a.item_id = g.leader_id
JOIN $ranked AS b ON b.group_id = g.group_id AND b.item_id = g.item_id
ORDER BY a.rank;

-- name: baskets
-- Each distinct basket of two or more ranked items, and how often it occurs. A basket is a sorted
-- list of chunks: rank // 32 in the high half, and a bit for each rank in the low half.
WITH chunks AS (
  SELECT o.basket_id, (r.rank - 1) >> 5 AS chunk,
    o.weight,     -- if carried
    0 AS weight,  -- unless carried
    bit_or(CAST(1 AS BIGINT) << ((r.rank - 1) & 31)) AS bits
  FROM $slice AS o
  JOIN $ranked AS r ON r.item_id = o.item_id
    AND r.group_id = o.group_id  -- if grouped
  GROUP BY ALL
), baskets AS (
  SELECT basket_id, list(chunk * 4294967296 + bits) AS chunks, sum(bit_count(bits)) AS items,
    max(weight) AS weight
  FROM chunks
  GROUP BY basket_id
  HAVING items > 1
)
SELECT
  list_sort(chunks) AS chunks,
  CAST(max(items) AS BIGINT) AS items,
  count(*) AS count,
  CAST(sum(weight) AS BIGINT) AS weight
FROM baskets
GROUP BY ALL;

-- name: volume
-- The most nodes that their tree can have.
SELECT coalesce(sum(items), 0) AS items FROM $merged;

-- name: found
-- The kernel's itemsets, in the form that both engines hand over.
SELECT group_id, key, item_ids, counts AS count,
  weight,  -- if carried
FROM $kernel_rows;
