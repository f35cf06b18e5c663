-- Reads: counted itemsets, dictionary.
-- Makes: the stored form: the items themselves in place of their ids.
--   DuckDB looks them up in the dictionary. No join belongs beside that: it might carry the
--   dictionary through the join, a copy per row. A cluster joins with the items instead.
SELECT
  valid_from, valid_to, baskets,  -- if lifespan
  score AS weighted_support,      -- if weighted
  group_id, key, CAST(len(item_ids) AS INTEGER) AS size, count,
  list_select((SELECT items FROM $dictionary), item_ids) AS items,  -- unless distributed
  array_to_string(list_select((SELECT labels FROM $dictionary), item_ids), ', ') AS itemset,  -- if labelled unless distributed
  list_transform(named, lambda i: i.item) AS items,                                -- if distributed
  array_to_string(list_transform(named, lambda i: i.label), ', ') AS itemset,      -- if labelled if distributed
FROM $counted
JOIN $named_items USING (key)  -- if distributed
