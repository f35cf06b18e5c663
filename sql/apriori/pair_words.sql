-- Reads: pair_candidates, growing.
-- Makes: each growing pair's baskets as a bitmap, in words of 63 bits; empty words are left out.
WITH words AS (
  SELECT c.pair, c.local_id // 63 AS block, bit_or(CAST(1 AS BIGINT) << (c.local_id % 63)) AS word,
    c.weight,  -- if carried
  FROM $pair_candidates AS c
  JOIN (SELECT origin FROM $growing) AS g ON g.origin = c.pair
  GROUP BY ALL
)
SELECT
  g.grows,   -- if anchoring
  w.weight,  -- if carried
  g.key, g.parent, g.position, w.block, w.word
FROM words AS w
JOIN $growing AS g ON g.origin = w.pair
