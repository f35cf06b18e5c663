-- What basket size and the season alone would make of each pair.
--
-- Large baskets hold more of everything, and December's products meet because it is December. So
-- baskets are put in strata, by size and month, and items are taken as independent only within each.

-- name: expected
-- For each pair of a and b, the sum over strata of count(a) * count(b) / baskets. The terms are made
-- whole numbers, as large as will fit, so that they add up the same in any order.
WITH shares AS (
  SELECT c.group_id, c.item_id, list({'stratum': c.stratum, 'share': c.count / n.count}) AS strata
  FROM (SELECT * FROM $counts WHERE item_id IN (SELECT a FROM $paired)) AS c
  JOIN $counts AS n ON n.group_id = c.group_id AND n.stratum = c.stratum AND n.item_id = 0
  GROUP BY c.group_id, c.item_id
), halves AS (
  -- From a list, or the planner may pair all the items of each stratum first.
  SELECT p.group_id, p.key, p.b, pow(2, 61 - ceil(log2(g.baskets + 0.5))) AS unit, unnest(a.strata) AS part
  FROM $paired AS p
  JOIN shares AS a ON a.group_id = p.group_id AND a.item_id = p.a
  JOIN $groups AS g ON g.group_id = p.group_id
)
SELECT h.key, h.b, sum(CAST(floor(h.part.share * b.count * h.unit) AS BIGINT)) / max(h.unit) AS expected
FROM halves AS h
JOIN (SELECT * FROM $counts WHERE item_id IN (SELECT b FROM $paired)) AS b
  ON b.group_id = h.group_id AND b.item_id = h.b AND b.stratum = h.part.stratum
GROUP BY h.key, h.b;

-- name: of_baskets
-- Each basket's stratum. Sizes double from one to the next: 2, 3 to 4, 5 to 8, and so on. Half an
-- item less keeps the logarithm away from whole numbers.
SELECT b.basket_id, b.group_id, CAST($month * 32 + ceil(log2(s.size - 0.5)) AS BIGINT) AS stratum
FROM (
  SELECT basket_id, count(*) AS size FROM $held
  WHERE item_id IN (SELECT item_id FROM $leaves)  -- if $leaves
  GROUP BY basket_id
) AS s
JOIN $baskets AS b ON b.basket_id = s.basket_id
WHERE s.size > 1;

-- name: counts
-- The baskets of each stratum that hold each wanted item; under item 0, all of them.
SELECT s.group_id, s.stratum, h.item_id, CAST(count(*) AS DOUBLE) AS count
FROM (SELECT * FROM $held WHERE item_id IN (SELECT item_id FROM $wanted)) AS h
JOIN $strata AS s ON s.basket_id = h.basket_id
GROUP BY ALL
UNION ALL
SELECT group_id, stratum, 0, count(*) FROM $strata GROUP BY group_id, stratum;

-- name: summed
-- The same, from the kernel's counts of each slice.
SELECT group_id, stratum, item_id, CAST(sum(count) AS DOUBLE) AS count FROM $slice_counts GROUP BY ALL;

-- name: paired
-- The two items of those itemsets that are pairs.
SELECT *, item_ids[1] AS a, item_ids[2] AS b FROM $itemsets WHERE len(item_ids) = 2;

-- name: members
-- The items of some pairs.
SELECT unnest([a, b]) AS item_id FROM $paired;

-- name: leaves
-- The items that count towards a basket's size: not the ancestors that a hierarchy added.
SELECT item_id FROM $items WHERE leaf_id IS NOT NULL;

-- name: held
-- Each item of each basket, once.
SELECT DISTINCT basket_id, item_id FROM $occurrences;
