-- Reads: pair_candidates, ranked.
-- Makes: how many baskets hold each pair. With one slice only, rare pairs can go at once.
SELECT pair, count(*) AS count,
  CAST(sum(weight) AS BIGINT) AS weight,  -- if carried
FROM $pair_candidates
GROUP BY pair
HAVING count(*) >= (SELECT min(min_count) FROM $ranked)  -- unless sliced
