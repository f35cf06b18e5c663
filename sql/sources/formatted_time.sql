-- Reads: a text column of times in the user's format.
-- Makes: the local times, or NULL where the format does not fit.
SELECT
  timezone($time_zone, try_strptime(trim($column), $format))  -- if zoned
  try_strptime(trim($column), $format)                        -- unless zoned
