-- Reads: occurrences, places, the wanted itemsets.
-- Makes: a bitmap of baskets for each item that is wanted; empty words are left out.
SELECT
  p.weight,  -- if carried
  p.group_id, o.item_id, p.cell, p.block,
  bit_or(CAST(1 AS BIGINT) << p.bit) AS word
FROM $occurrences AS o
JOIN $places AS p ON p.basket_id = o.basket_id
WHERE o.item_id IN (SELECT unnest(item_ids) FROM $wanted)
GROUP BY ALL
