-- Reads: frequent.
-- Makes: how many values must be added up, if that is too many.
SELECT sum(count * len(item_ids)) AS example FROM $frequent WHERE len(item_ids) > 1
HAVING sum(count * len(item_ids)) > $most
