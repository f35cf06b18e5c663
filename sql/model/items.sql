-- Reads: items.
-- Makes: the stored items.
SELECT item_id, item, label, code,
  item_id IN (SELECT item_id FROM $consequents) AS may_follow,  -- if consequents
FROM $items
