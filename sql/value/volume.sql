-- Reads: frequent.
-- Makes: how many values must be added up.
SELECT coalesce(sum(count * len(item_ids)), 0) AS cells FROM $frequent WHERE len(item_ids) > 1
