-- Reads: occurrences, items, groups.
-- Makes: each item as an itemset, with the number of baskets that hold it.
--   Setting a bit per basket counts repeats once, with fewer groups than DISTINCT needs.
WITH words AS (
  SELECT item_id, 1 AS group_id, count(*) AS line_count,
    bit_or(CAST(1 AS BIGINT) << CAST(basket_id % 63 AS INTEGER)) AS word
  FROM $occurrences
  GROUP BY item_id, basket_id // 63
), counts AS (
  SELECT group_id, item_id,
    CAST(sum(bit_count(word)) AS BIGINT) AS count,
    CAST(sum(line_count) AS BIGINT) AS line_count
  FROM words
  GROUP BY group_id, item_id
)
SELECT c.*, i.code, xor(g.code, i.code) AS key, g.baskets
FROM counts AS c
JOIN $items AS i USING (item_id)
JOIN $groups AS g USING (group_id)
