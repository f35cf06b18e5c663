-- Reads: counted itemsets, dictionary.
-- Makes: the stored form: the items themselves in place of their ids.
--   No join belongs here: DuckDB might carry the dictionary through it, a copy per row.
SELECT
  valid_from, valid_to, baskets,  -- if lifespan
  score AS weighted_support,      -- if weighted
  group_id, key, CAST(len(item_ids) AS INTEGER) AS size, count,
  list_select((SELECT items FROM $dictionary), item_ids) AS items,
  array_to_string(list_select((SELECT labels FROM $dictionary), item_ids), ', ') AS itemset,  -- if labelled
FROM $counted
