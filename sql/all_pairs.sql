-- Every pair of some items, counted and put to a first test where it is counted, so that the millions
-- which cannot be findings are never stored. What is left gets the exact test in model/findings.sql.
--
-- A pair's expected count is the sum, over the baskets of a, of b's share in that basket's stratum.
-- The baskets that hold both are some of those, so their sum is a lower bound that costs nothing more
-- to add up. Large baskets make most pairs, and there the shares are high.

-- name: counts
-- The pairs in one slice of the baskets, with that bound. Ranks rise as items get rarer.
WITH held AS (
  SELECT h.basket_id, t.rank, CAST(coalesce(s.share, 0) AS FLOAT) AS share
  FROM $held AS h
  JOIN $baskets AS b ON b.basket_id = h.basket_id
  JOIN $tested AS t ON t.group_id = b.group_id AND t.item_id = h.item_id
  LEFT JOIN $strata AS own ON own.basket_id = h.basket_id
  LEFT JOIN $shares AS s ON s.rank = t.rank AND s.stratum = own.stratum
), baskets AS (
  SELECT basket_id, list({'rank': rank, 'share': share}) AS members FROM held GROUP BY basket_id
), paired AS (
  SELECT h.rank, unnest(b.members) AS partner FROM held AS h JOIN baskets AS b ON b.basket_id = h.basket_id
)
SELECT p.rank AS rarer, p.partner.rank AS commoner, count(*) AS count, sum(p.partner.share) AS least_expected
FROM paired AS p
WHERE p.partner.rank < p.rank
GROUP BY 1, 2
HAVING count(*) >= (SELECT min(floor) FROM $tested)  -- unless $sliced
;

-- name: promising
-- The pairs that would be findings if that bound were all that is expected of them.
WITH pairs AS (
  SELECT rarer, commoner, count, least_expected FROM $counts  -- unless $sliced
  SELECT rarer, commoner, CAST(sum(count) AS BIGINT) AS count, sum(least_expected) AS least_expected  -- if $sliced
  FROM $counts GROUP BY rarer, commoner                                                               -- if $sliced
)
SELECT a.group_id, a.item_id AS a, b.item_id AS b, p.count
FROM pairs AS p
JOIN $tested AS a ON a.rank = p.rarer
JOIN $tested AS b ON b.rank = p.commoner
WHERE p.count >= a.floor AND p.count / a.count >= $min_confidence
  AND surprise(p.count, p.least_expected * (1 - 1e-6) + 1e-300) >= a.bound;

-- name: shares
-- Each tested item's count in each stratum, and its share of the stratum's baskets.
SELECT t.rank, c.stratum, c.count, c.count / n.count AS share
FROM $counts AS c
JOIN $tested AS t ON t.group_id = c.group_id AND t.item_id = c.item_id
JOIN $counts AS n ON n.group_id = c.group_id AND n.stratum = c.stratum AND n.item_id = 0;

-- name: most_work
-- No fewer than the pairs that the baskets hold, from the largest size of each stratum.
SELECT coalesce(sum(count * pow(4, stratum & 31)), 0) / 2 AS pairs FROM $counts WHERE item_id = 0;

-- name: floor
-- The first of some doubling floors at which the baskets hold few enough pairs of the items that
-- reach it. An item's level is the last that it reaches; a frequent item reaches them all.
WITH levels AS (
  SELECT c.group_id, c.item_id,
    CASE WHEN c.count >= l.least_count THEN 40 ELSE CAST(floor(log2((c.count + 0.5) / $lowest)) AS INTEGER) END AS level
  FROM $item_counts AS c
  JOIN $least_counts AS l ON l.group_id = c.group_id
  WHERE c.count >= least($lowest, l.least_count)
), sizes AS (
  SELECT l.level, count(*) AS added, sum(count(*)) OVER (PARTITION BY h.basket_id ORDER BY l.level DESC) AS items
  FROM $held AS h
  JOIN $baskets AS b ON b.basket_id = h.basket_id  -- if grouped
  JOIN levels AS l ON l.item_id = h.item_id
    AND l.group_id = b.group_id  -- if grouped
  GROUP BY h.basket_id, l.level
), work AS (
  SELECT level, sum(sum(added * (2 * items - added - 1) / 2)) OVER (ORDER BY level DESC) AS pairs
  FROM sizes
  GROUP BY level
)
SELECT $lowest * (CAST(1 AS BIGINT) << coalesce(max(level) + 1, 0)) AS value FROM work WHERE pairs > $most;
