-- Reads: the stored items, their counts, groups.
-- Makes: a row per item.
SELECT
  $by,  -- if grouped
  CAST(i.item_id AS BIGINT) AS item_id,
  i.item AS item,
  i.label AS label,
  c.count AS count,
  c.count / size.baskets AS support,
  c.valid_from AS valid_from, c.valid_to AS valid_to,  -- if lifespan
FROM $_item_counts AS c
JOIN $_items AS i ON i.item_id = c.item_id
JOIN $_groups AS size ON size.group_id = c.group_id
JOIN $_group_names AS g ON g.group_id = c.group_id  -- if grouped
