-- Reads: pair_candidates, ranked.
-- Makes: how many baskets hold each pair. With one slice only, rare pairs can go at once.
SELECT pair, count(*) AS count
FROM $pair_candidates
GROUP BY pair
HAVING count(*) >= (SELECT min(min_count) FROM $ranked)  -- unless sliced
