-- Reads: visits.
-- Makes: them in the order that people read them.
SELECT * FROM $visits ORDER BY visit, time, page
