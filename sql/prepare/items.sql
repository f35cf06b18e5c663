-- Reads: lines.
-- Makes: a row per item. item_id follows the items' own order, so sorted ids are sorted items.
--   The label is the item's most common one.
WITH spellings AS (
  SELECT item, count(*) AS line_count,
    label,  -- if labelled
  FROM $lines
  WHERE basket IS NOT NULL AND item IS NOT NULL
  GROUP BY ALL
), named AS (
  SELECT item, CAST(item AS VARCHAR) AS text,
    line_count,                                                     -- unless labelled
    label, sum(line_count) OVER (PARTITION BY item) AS line_count,  -- if labelled
  FROM spellings
  QUALIFY row_number() OVER (                                           -- if labelled
    PARTITION BY item ORDER BY label IS NULL, line_count DESC, label) = 1  -- if labelled
)
SELECT
  CAST(row_number() OVER (ORDER BY item) AS INTEGER) AS item_id,
  item,
  coalesce(label, text) AS label,  -- if labelled
  text AS label,                   -- unless labelled
  $code AS code,
  $text_of_item AS item_text,
  line_count
FROM named
WHERE NOT regexp_full_match(text, '\s*')
  AND NOT isnan(item)  -- if floating_items
