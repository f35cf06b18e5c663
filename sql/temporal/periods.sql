-- Reads: baskets.
-- Makes: those that have a time, in a cell per period.
SELECT *, $period AS cell FROM $baskets WHERE moment IS NOT NULL
