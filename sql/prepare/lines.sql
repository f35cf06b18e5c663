-- Reads: the source, once.
-- Makes: a row per basket and item that passes --where, repeats and gaps included.
--   An empty list of items gives one row without an item, so that its basket counts.
WITH chosen AS (
  SELECT
    $basket AS basket,
    $item AS item,
    nullif(trim(CAST($label AS VARCHAR)), '') AS label,  -- if labelled
    $moment AS moment,  -- if timed
    $weight AS weight,  -- if basket_weighted
    $group_key AS group_key,  -- if grouped
    CAST(coalesce($value, 0) AS DECIMAL(28, 8)) AS value,  -- if valued
  FROM $source
  WHERE $where  -- if where
)
SELECT
  label,  -- if labelled
  moment,  -- if timed
  weight,  -- if basket_weighted
  group_key,  -- if grouped
  value,  -- if valued
  basket,
  unnest(CASE WHEN len(item) > 0 THEN item ELSE [NULL] END) AS item  -- if listed
  item                                                              -- unless listed
FROM chosen
