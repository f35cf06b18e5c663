-- Reads: the user's availability table.
-- Makes: the first and last granule of each item listed. Either may be NULL: no known limit.
SELECT item_text, $cut_from AS valid_from, $cut_to AS valid_to, $first AS first, $last AS last
FROM $listed
