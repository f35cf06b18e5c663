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
  list_sort(list(item)) AS items,
  list_transform(list_sort(list({'id': item_id, 'label': label})), lambda i: i.label) AS labels,  -- if labelled
FROM $items;

-- name: named
-- On a cluster, in place of that: each key's items and labels, in order.
SELECT m.key, list_sort(list({'id': i.item_id, 'item': i.item, 'label': i.label})) AS named
FROM (SELECT key, unnest(item_ids) AS item_id FROM (SELECT DISTINCT key, item_ids FROM $counted)) AS m
JOIN $items AS i USING (item_id)
GROUP BY m.key;

-- name: itemsets
-- Counted itemsets, with the items themselves in place of their ids. No join belongs beside the
-- look-up: it might carry the dictionary through the join, a copy per row.
SELECT
  valid_from, valid_to, baskets,  -- if lifespan
  score AS weighted_support,      -- if weighted
  group_id, key, CAST(len(item_ids) AS INTEGER) AS size, count,
  items,                                                            -- if $has_items
  list_select((SELECT items FROM $dictionary), item_ids) AS items,  -- unless $has_items unless distributed
  array_to_string(list_select((SELECT labels FROM $dictionary), item_ids), ', ') AS itemset,  -- if labelled unless distributed
  list_transform(named, lambda i: i.item) AS items,                                -- if distributed
  array_to_string(list_transform(named, lambda i: i.label), ', ') AS itemset,      -- if labelled if distributed
FROM $counted
JOIN $named USING (key)  -- if distributed
;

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

-- name: masks_of_every_subset
-- The same by brute force, for Spark 4.0, which has no recursion. Its search has listed as many itemsets.
WITH masks AS (
  SELECT size, unnest(range(1, (CAST(1 AS BIGINT) << size) - 1)) AS mask
  FROM (SELECT DISTINCT size FROM $_itemsets WHERE size > 1)
)
SELECT size, list_filter(range(1, size + 1), lambda place: (mask >> CAST(place - 1 AS INTEGER)) & 1 = 1) AS places
FROM masks
WHERE bit_count(mask) <= $max_consequent;

-- name: previous_rules
-- What is needed to tell how the rules of a model that is about to be replaced change.
SELECT
  $by,  -- if grouped
  rule_id, antecedent, consequent, count, support, confidence, lift, antecedent_count, antecedent_items,
  consequent_items
FROM $rules;

-- name: previous_counts
-- And its counts, for the rules that are new. Those of lifespans hold in their own windows only.
SELECT group_id, key, count FROM $_itemsets
UNION SELECT group_id, key, count FROM $_sides  -- unless lifespan
UNION SELECT group_id, xor(g.code, i.code), c.count                                              -- unless lifespan
FROM $_item_counts AS c JOIN $_items AS i USING (item_id) JOIN $_groups AS g USING (group_id)  -- unless lifespan
;

-- name: ceilings
-- The most that an itemset can have had without being kept, where that is known.
SELECT group_id, code, min_count - 1 AS count FROM $_groups WHERE $is_known;

-- name: run
-- One row that describes the run.
SELECT
  CAST($format_version AS BIGINT) AS format_version,
  $version AS sqlminer_version,
  CAST(uuid() AS VARCHAR) AS run_id,
  make_timestamp(epoch_us(current_timestamp)) AS created_at,
  $source AS source,
  CAST($source_db AS VARCHAR) AS source_db,
  $options AS options,
  $engine AS engine,
  $engine_reason AS engine_reason,
  (SELECT CAST(coalesce(sum(baskets), 0) AS BIGINT) FROM $_groups) AS baskets,
  (SELECT CAST(sum(baskets_without_time) AS BIGINT) FROM $_groups) AS baskets_without_time,  -- if timed
  (SELECT count(DISTINCT item_id) FROM $_item_counts) AS items,
  (SELECT count(*) FROM $_itemsets) AS itemsets,
  CAST($rows_read AS BIGINT) AS rows_read,
  (SELECT CAST(coalesce(sum(row_count), 0) AS BIGINT) FROM $_skipped) AS rows_skipped,
  (SELECT min(min_count) FROM $_groups) AS min_count,
  (SELECT min(nullif(min_score, 0)) FROM $_groups) AS min_weighted_support,  -- if weighted
  (SELECT min(CASE WHEN support > 1 THEN 1 ELSE support END) FROM (SELECT coalesce(
     nullif(min_score, 0),            -- unless weighted unless per_item unless by_value
     min_count / nullif(baskets, 0),  -- if plain
     CAST($min_support AS DOUBLE)
   ) AS support FROM $_groups)) AS min_support,
  concat_ws(chr(10), NULL, $notes) AS notes,
  (SELECT min(nullif(min_score, 0)) FROM $_groups) AS min_value,  -- if by_value
  $folder AS folder,  -- if $folder
;

-- name: public_run
-- The same, without what only a refresh needs.
SELECT * EXCLUDE (folder) FROM $_run;

-- name: set_options
-- Changes the run's options.
UPDATE $_run SET options = $options;

-- name: ties
-- In how many groups --top stopped above a tie.
SELECT count(*) AS tied FROM $_groups WHERE above_ties;

-- name: missed
-- How many lifespan itemsets would not reach the same support over all baskets.
SELECT count(*) AS itemsets
FROM $_itemsets AS s
JOIN $_groups AS g USING (group_id)
WHERE s.count / g.baskets < g.min_score;

-- name: sizes
-- How many itemsets there are of each size.
SELECT size, count(*) AS itemsets FROM $_itemsets GROUP BY size ORDER BY size;
