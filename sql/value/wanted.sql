-- Reads: frequent.
-- Makes: the itemsets that have rules.
SELECT * FROM $frequent WHERE len(item_ids) > 1
