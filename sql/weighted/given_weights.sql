-- Reads: baskets.
-- Makes: the weight that each has in the source.
SELECT basket_id, lightest AS amount FROM $baskets
