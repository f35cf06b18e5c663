-- Reads: the stored groups, items, itemsets and skipped rows; lines.
-- Makes: one row that describes the run.
SELECT
  CAST($format_version AS BIGINT) AS format_version,
  $version AS sqlminer_version,
  CAST(uuid() AS VARCHAR) AS run_id,
  make_timestamp(epoch_us(current_timestamp)) AS created_at,
  $source_text AS source,
  CAST($source_db AS VARCHAR) AS source_db,
  $options AS options,
  $engine AS engine,
  $engine_reason AS engine_reason,
  (SELECT CAST(coalesce(sum(baskets), 0) AS BIGINT) FROM $_groups) AS baskets,
  (SELECT CAST(sum(baskets_without_time) AS BIGINT) FROM $_groups) AS baskets_without_time,  -- if timed
  (SELECT count(DISTINCT item_id) FROM $_item_counts) AS items,
  (SELECT count(*) FROM $_itemsets) AS itemsets,
  (SELECT row_count FROM $rows_read) AS rows_read,
  (SELECT CAST(coalesce(sum(row_count), 0) AS BIGINT) FROM $_skipped) AS rows_skipped,
  (SELECT min(min_count) FROM $_groups) AS min_count,
  (SELECT min(nullif(min_score, 0)) FROM $_groups) AS min_weighted_support,  -- if weighted
  (SELECT min(coalesce(
     nullif(min_score, 0),            -- if scores_support
     min_count / nullif(baskets, 0),  -- if plain
     CAST($min_support AS DOUBLE)
   )) FROM $_groups) AS min_support
