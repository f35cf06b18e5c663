-- What basket size and the season alone would make of each pair.
--
-- Large baskets hold more of everything, and December's products meet because it is December. So
-- baskets are put in strata, by size and month, and items are taken as independent only within each.

-- name: paired
-- The two items of each frequent pair.
SELECT group_id, key, item_ids[1] AS a, item_ids[2] AS b FROM $frequent WHERE len(item_ids) = 2;

-- name: leaves
-- The items that count towards a basket's size: not the ancestors that a hierarchy added.
SELECT item_id FROM $items WHERE leaf_id IS NOT NULL;

-- name: held
-- Each item of each basket, once.
SELECT DISTINCT basket_id, item_id FROM $occurrences;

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
-- The baskets of each stratum that hold each item; under item 0, all of them.
SELECT s.group_id, s.stratum, h.item_id, count(*) AS count
FROM $held AS h
JOIN $strata AS s ON s.basket_id = h.basket_id
GROUP BY ALL
UNION ALL
SELECT group_id, stratum, 0, count(*) FROM $strata GROUP BY group_id, stratum;

-- name: expected
-- For each pair, the sum over strata of count(a) * count(b) / baskets. The terms are made whole
-- numbers, as large as will fit, so that they add up the same in any order.
WITH counts AS (
  SELECT group_id, stratum, item_id, CAST(sum(count) AS DOUBLE) AS count FROM $counts GROUP BY ALL
), shares AS (
  SELECT c.group_id, c.item_id, list({'stratum': c.stratum, 'share': c.count / n.count}) AS strata
  FROM counts AS c
  JOIN counts AS n ON n.group_id = c.group_id AND n.stratum = c.stratum AND n.item_id = 0
  GROUP BY c.group_id, c.item_id
), halves AS (
  -- From a list, or the planner may pair all the items of each stratum first.
  SELECT p.group_id, p.key, p.b, pow(2, 61 - ceil(log2(g.baskets + 0.5))) AS unit, unnest(a.strata) AS part
  FROM $paired AS p
  JOIN shares AS a ON a.group_id = p.group_id AND a.item_id = p.a
  JOIN $groups AS g ON g.group_id = p.group_id
)
SELECT h.group_id, h.key, sum(CAST(floor(h.part.share * b.count * h.unit) AS BIGINT)) / max(h.unit) AS expected
FROM halves AS h
JOIN counts AS b ON b.group_id = h.group_id AND b.item_id = h.b AND b.stratum = h.part.stratum
GROUP BY h.group_id, h.key;

-- name: floors
-- The least count of a pair that is tested: the least that any class of itemsets needs.
SELECT group_id, min(greatest(t.min_count, least_count(t.cut, c.scale))) AS floor
FROM $classes AS c
JOIN $thresholds AS t USING (group_id)
GROUP BY group_id;

-- name: tested
-- How many items reach it. Any two of them could have been tested, whether or not they met so often.
SELECT f.group_id, f.floor, count(c.item_id) AS items
FROM $floors AS f
LEFT JOIN $item_counts AS c ON c.group_id = f.group_id AND c.count >= f.floor
GROUP BY f.group_id, f.floor;
