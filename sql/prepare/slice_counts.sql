-- Reads: a slice of the occurrences.
-- Makes: the number of its baskets that hold each item.
--   Setting a bit per basket counts repeats once, with fewer groups than DISTINCT needs.
WITH words AS (
  SELECT item_id, basket_id // 63 AS block, count(*) AS line_count,
    group_id,       -- if grouped
    1 AS group_id,  -- unless grouped
    weight,         -- if carried
    bit_or(CAST(1 AS BIGINT) << (basket_id % 63)) AS word
  FROM $slice
  GROUP BY ALL
)
SELECT group_id, item_id, sum(bit_count(word)) AS count, sum(line_count) AS line_count,
  sum(bit_count(word) * weight) AS weight,  -- if carried
FROM words
GROUP BY group_id, item_id
