-- Reads: matches, members, occurrences, baskets, items.
-- Makes: for each itemset and item, what the item's lines were worth in the baskets that hold the
--   itemset; and what the itemset's lines, and those whole baskets, were worth.
WITH worth AS (
  SELECT basket_id, item_id, sum(value) AS value FROM $occurrences GROUP BY basket_id, item_id
), sums AS (
  SELECT m.key, m.item_id, sum(w.value) AS value, sum(b.value) AS basket_value
  FROM $matches AS h
  JOIN $members AS m ON m.key = h.key
  JOIN worth AS w ON w.basket_id = h.cell AND w.item_id = m.item_id
  JOIN $baskets AS b ON b.basket_id = h.cell
  GROUP BY m.key, m.item_id
)
SELECT key, item_id, value, sum(value) OVER (PARTITION BY key) AS itemset_value, basket_value
FROM sums
