-- Reads: a slice of the occurrences, ranked.
-- Makes: each distinct basket of two or more ranked items, and how often it occurs. A basket is a
--   sorted list of chunks: rank // 32 in the high half, and a bit for each rank in the low half.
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
GROUP BY ALL
