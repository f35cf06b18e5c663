-- The one row that describes a run.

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
  (SELECT min(floor) FROM $_floors) AS floor,  -- if $_floors
  CAST(NULL AS BIGINT) AS floor,               -- unless $_floors
  (SELECT first_time FROM $span) AS first_time, (SELECT last_time FROM $span) AS last_time,  -- if $span
  CAST(NULL AS VARCHAR) AS first_time, CAST(NULL AS VARCHAR) AS last_time,                   -- unless $span
  CAST($folder AS VARCHAR) AS folder;

-- name: public_run
-- The same, without what only a refresh needs.
SELECT * EXCLUDE (folder) FROM $_run;

-- name: set_options
-- Changes the run's options.
UPDATE $_run SET options = $options;

-- name: skipped
-- The tallies of rows that could not be used.
SELECT reason, row_count FROM $_skipped;

-- name: case_twins
-- How many sets of items differ only in letter case, and one such set.
SELECT min(text) AS one, max(text) AS other, count(*) OVER () AS sets
FROM (SELECT DISTINCT CAST(item AS VARCHAR) AS text FROM $items)
GROUP BY lower(text)
HAVING count(*) > 1
ORDER BY one
LIMIT 1;
