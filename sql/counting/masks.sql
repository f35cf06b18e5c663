-- Reads: frequent.
-- Makes: for each itemset size, the places of every antecedent and consequent, as bit masks with a
--   row per place.
WITH masks AS (
  SELECT size, unnest(range(1, (CAST(1 AS BIGINT) << size) - 1)) AS mask
  FROM (SELECT DISTINCT CAST(len(item_ids) AS INTEGER) AS size FROM $frequent WHERE len(item_ids) > 1)
), places AS (
  SELECT size, mask, unnest(range(1, size + 1)) AS place
  FROM masks
  WHERE bit_count(mask) <= $max_consequent
    OR size - bit_count(mask) <= $max_consequent  -- if antecedents
)
SELECT * FROM places WHERE (mask >> CAST(place - 1 AS INTEGER)) & 1 = 1
