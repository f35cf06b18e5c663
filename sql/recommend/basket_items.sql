-- Reads: lines, spellings, the stored ancestry.
-- Makes: the baskets' known items, with their ancestors if the model has a hierarchy.
SELECT l.basket,
  s.item_id              -- unless _ancestry
  a.ancestor_id AS item_id  -- if _ancestry
FROM $lines AS l
JOIN $spellings AS s ON s.item = l.item
JOIN $_ancestry AS a ON a.item_id = s.item_id  -- if _ancestry
WHERE l.basket IS NOT NULL AND s.item_id IS NOT NULL
