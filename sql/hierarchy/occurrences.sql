-- Reads: occurrences, ancestry, the new items.
-- Makes: the baskets with their items' ancestors added.
SELECT
  o.group_id,  -- if grouped
  o.value,     -- if valued
  o.basket_id, i.item_id
FROM $occurrences AS o
JOIN $ancestry AS a ON a.leaf_id = o.item_id
JOIN $items AS i ON i.item = a.text
ORDER BY o.basket_id  -- if sliced
