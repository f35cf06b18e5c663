-- Reads: the stored itemsets.
-- Makes: for each itemset size, every choice of places for a consequent, as a bit mask with a row
--   per place. Not needed when a consequent is one item.
WITH masks AS (
  SELECT size, unnest(range(1, (CAST(1 AS BIGINT) << size) - 1)) AS mask
  FROM (SELECT DISTINCT size FROM $_itemsets WHERE size > 1)
), places AS (
  SELECT size, mask, unnest(range(1, size + 1)) AS place
  FROM masks
  WHERE bit_count(mask) <= $max_consequent
)
SELECT * FROM places WHERE (mask >> CAST(place - 1 AS INTEGER)) & 1 = 1
