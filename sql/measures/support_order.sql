-- Reads: item_counts; the required items, or else the allowed consequents.
-- Makes: the items as classes, for plain support: one bound for all, and any order. So if every
--   itemset must hold a chosen item, those lead, and no other class is searched.
SELECT *, key AS class_id, 0 AS closing, CAST(baskets AS DOUBLE) AS scale,
  CAST(item_id IN (SELECT item_id FROM $chosen) AS INTEGER) AS priority  -- if chosen_lead
  0 AS priority                                                          -- unless chosen_lead
FROM $item_counts
