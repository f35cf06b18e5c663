-- Reads: a number, and the name and upper end of each interval.
-- Makes: the name of its interval.
SELECT CASE WHEN NOT isnan($number) THEN
  list_extract([$names], len(list_filter([$highs], lambda upper_end: upper_end < $number)) + 1)
END
