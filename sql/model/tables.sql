-- What a model stores: counts, never baskets. Everything else is a view.

-- name: groups
-- The groups, each with the thresholds that it was mined at.
SELECT
  g.*,
  greatest(t.min_count, least_count(t.cut, g.baskets)) AS min_count,  -- if plain
  t.min_count,                                        -- unless plain
  t.cut AS min_score,
  t.above_ties,        -- if $top
  false AS above_ties  -- unless $top
FROM $groups AS g
JOIN $thresholds AS t USING (group_id);

-- name: group_names
-- The values of each group.
SELECT CAST(group_id AS BIGINT) AS group_id, $fields FROM $group_names;

-- name: told_apart
-- The items, with the item itself after a label that others share.
SELECT item_id, item, code,
  CASE WHEN count(*) OVER (PARTITION BY md5(label)) > 1 THEN label || ' (' || CAST(item AS VARCHAR) || ')'
    ELSE label
  END AS label
FROM $items;

-- name: items
-- The items.
SELECT item_id, item, label, code,
  item_id IN (SELECT item_id FROM $consequents) AS may_follow,  -- if $consequents
FROM $items;

-- name: item_counts
-- The count of every item, frequent or not.
SELECT
  s.valid_from, s.valid_to,  -- if lifespan
  group_id, item_id, c.count
FROM $item_counts AS c
JOIN $lifespans AS s USING (group_id, item_id)  -- if lifespan
;

-- name: skipped
-- The tallies of rows that could not be used.
SELECT reason, CAST(row_count AS BIGINT) AS row_count FROM $skipped WHERE row_count > 0;

-- name: dictionary
-- One row of lists, in which an item's place is its item_id.
SELECT
  list_transform(list_sort(list({'id': item_id, 'item': item})), lambda i: i.item) AS items,
  list_transform(list_sort(list({'id': item_id, 'label': label})), lambda i: i.label) AS labels,  -- if labelled
FROM $items;

-- name: itemsets
-- Counted itemsets, with the items themselves in place of their ids. No join belongs beside the
-- look-up: it might carry the dictionary through the join, a copy per row.
SELECT
  valid_from, valid_to, baskets,  -- if lifespan
  score AS weighted_support,      -- if weighted
  group_id, key, CAST(len(item_ids) AS INTEGER) AS size, count,
  items,                                                            -- if $has_items
  list_select((SELECT items FROM $dictionary), item_ids) AS items,  -- unless $has_items
  array_to_string(list_select((SELECT labels FROM $dictionary), item_ids), ', ') AS itemset,  -- if labelled
FROM $counted;

-- name: masks
-- For each itemset size, every choice of places for a consequent. Each grows from a shorter one, by
-- a later place.
WITH RECURSIVE choices AS (
  SELECT size, place AS last_place, [place] AS places
  FROM (SELECT size, unnest(range(1, size + 1)) AS place FROM (SELECT DISTINCT size FROM $_itemsets WHERE size > 1))
  UNION ALL
  SELECT size, place, list_append(places, place)
  FROM (
    SELECT size, places, unnest(range(last_place + 1, size + 1)) AS place
    FROM choices
    WHERE len(places) < least($max_consequent, size - 1)
  )
)
SELECT size, places FROM choices;

-- name: sizes
-- How many itemsets there are of each size.
SELECT size, count(*) AS itemsets FROM $_itemsets GROUP BY size ORDER BY size;
