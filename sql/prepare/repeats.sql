-- Reads: item_counts.
-- Makes: whether any basket holds an item twice.
SELECT coalesce(bool_or(line_count > count), false) AS repeats FROM $item_counts
