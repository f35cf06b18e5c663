-- Reads: named items.
-- Makes: the names that match no item; with `once`, also those that match several.
SELECT name AS example
FROM $named
GROUP BY name
HAVING count(item_id) = 0
  OR count(item_id) > 1  -- if once
ORDER BY name
