-- Reads: lines, split.
-- Makes: the lines of the baskets that are held out, or of those that are not.
SELECT * FROM $lines WHERE basket IN (SELECT basket FROM $split WHERE is_held_out = $held_out)
