-- Reads: items.
-- Makes: one row of lists, in which an item's place is its item_id.
SELECT
  list_sort(list(item)) AS items,
  list_transform(list_sort(list({'id': item_id, 'label': label})), lambda i: i.label) AS labels,  -- if labelled
FROM $items
