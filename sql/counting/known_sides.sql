-- Reads: sides, the itemsets whose counts are known.
-- Makes: the sides, with their count if it is known.
SELECT s.*,
  k.weight,  -- if carried
  k.count
FROM $sides AS s
LEFT JOIN $known AS k ON k.key = s.key
  AND k.first = s.first AND k.last = s.last  -- if lifespan
