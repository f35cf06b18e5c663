-- The views of groups, items and itemsets.

-- name: groups
-- A row per group, with the thresholds that it was mined at.
SELECT g.group_id, g.baskets, g.min_count, nullif(g.min_score, 0) AS min_score,
  f.floor                       -- if $_floors
  CAST(NULL AS BIGINT) AS floor  -- unless $_floors
FROM $_groups AS g
LEFT JOIN $_floors AS f ON f.group_id = g.group_id  -- if $_floors
;

-- name: items
-- A row per item.
SELECT
  c.group_id,
  CAST(i.item_id AS BIGINT) AS item_id,
  i.item, i.label, c.count,
  c.count / size.baskets AS support,
  c.valid_from, c.valid_to,  -- if lifespan
  about.* EXCLUDE (item_id, "across"),  -- if $_catalog
FROM $_item_counts AS c
JOIN $_items AS i ON i.item_id = c.item_id
LEFT JOIN $_catalog AS about ON about.item_id = c.item_id  -- if $_catalog
JOIN $_groups AS size ON size.group_id = c.group_id;

-- name: itemsets
-- A row per frequent itemset.
SELECT
  s.group_id,
  'i' || hex(s.key) AS itemset_id,
  s.items,
  s.itemset,                       -- if labelled
  array_to_string(s.items, ', ') AS itemset,  -- unless labelled
  CAST(s.size AS BIGINT) AS size,
  s.count,
  n.baskets, s.count / n.baskets AS support,  -- unless lifespan
  s.baskets, s.count / s.baskets AS support,  -- if lifespan
  s.valid_from, s.valid_to,    -- if lifespan
  s.weighted_support,                -- if weighted
  CAST(v.value AS DOUBLE) AS value,                      -- if valued
FROM $_itemsets AS s
JOIN (SELECT key, max(itemset_value) AS value FROM $_values GROUP BY key) AS v ON v.key = s.key  -- if valued
JOIN $_groups AS n ON n.group_id = s.group_id;

-- name: unextended
-- The maximal itemsets, which have no frequent superset; or the closed ones, which have none of the
-- same count. Supersets of one more item are a lookup. Where a measure can skip a size, the few
-- itemsets that remain are then compared with each other.
WITH frequent AS NOT MATERIALIZED (
  SELECT s.* FROM $_itemsets AS s
  JOIN $_groups AS g ON g.group_id = s.group_id AND s.count >= g.min_count  -- if is_open
), extended AS (
  SELECT xor(m.key, i.code) AS key, m.count
  FROM (SELECT key, count, unnest(items) AS item FROM frequent WHERE size > 1) AS m
  JOIN $_items AS i ON same_item(i.item, m.item)
), remaining AS (
  SELECT s.*,
    list_transform(s.items, lambda item: md5(CAST(item AS VARCHAR))) AS digests  -- unless downward_closed
  FROM frequent AS s
  ANTI JOIN extended AS e ON e.key = s.key
    AND e.count = s.count  -- if $same_count
)
SELECT *
FROM $itemsets
WHERE itemset_id IN (
  SELECT 'i' || hex(s.key)
  FROM remaining AS s
  ANTI JOIN (SELECT *, unnest(digests) AS digest FROM remaining) AS larger  -- unless downward_closed
    ON larger.group_id = s.group_id AND larger.digest = s.digests[1]        -- unless downward_closed
    AND larger.size > s.size AND list_has_all(larger.digests, s.digests)    -- unless downward_closed
    AND larger.count = s.count                                -- if $same_count unless downward_closed
);

-- name: ties
-- In how many groups --top stopped above a tie.
SELECT count(*) AS tied FROM $_groups WHERE above_ties;

-- name: missed
-- How many lifespan itemsets would not reach the same support over all baskets.
SELECT count(*) AS itemsets
FROM $_itemsets AS s
JOIN $_groups AS g USING (group_id)
WHERE s.count / g.baskets < g.min_score;

-- name: ancestry
-- Each item with itself and its ancestors.
SELECT item_id, ancestor_id FROM $_ancestry;

-- name: rare
-- How many itemsets an open run keeps below its threshold.
SELECT count(*) AS itemsets FROM $_itemsets AS s JOIN $_groups AS g ON g.group_id = s.group_id WHERE s.count < g.min_count;
