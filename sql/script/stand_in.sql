-- Reads: nothing.
-- Makes: an empty table with the columns that lines, or one of the user's other tables, can have.
SELECT
  '' AS basket, '' AS item, '' AS label, TIMESTAMP '2000-01-01' AS moment, 1e0 AS weight,
  CAST(0 AS DECIMAL(28, 8)) AS value, '' AS item_text, '' AS fact1, '' AS fact2,
  $group_key AS group_key  -- if group_key
WHERE false
