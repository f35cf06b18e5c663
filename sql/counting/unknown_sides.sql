-- Reads: known_sides.
-- Makes: those that must be counted.
SELECT * FROM $known_sides WHERE count IS NULL
