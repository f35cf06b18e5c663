-- Reads: matches.
-- Makes: the count of each wanted itemset in each cell in which it occurs.
SELECT key, cell,
  CAST(sum(bit_count(word) * weight) AS BIGINT) AS weight,  -- if carried
  CAST(sum(bit_count(word)) AS BIGINT) AS count
FROM $matches
GROUP BY key, cell
