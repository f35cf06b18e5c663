-- Reads: pairs, basket_items, the stored items.
-- Makes: the pairs that start from an item in some basket.
SELECT * FROM $pairs
WHERE item IN (SELECT item FROM $_items WHERE item_id IN (SELECT item_id FROM $basket_items))
  AND group_id = $group_id  -- if grouped
