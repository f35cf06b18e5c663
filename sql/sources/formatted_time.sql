-- Reads: a text column of times in the user's format.
-- Makes: the local times, or NULL where the format does not fit. ISO dates are always understood,
--   since another table or option of the run may have them.
SELECT coalesce(
  timezone($time_zone, try_strptime(trim($column), $format)),  -- if zoned
  try_strptime(trim($column), $format),                        -- unless zoned
  try_strptime(trim($column), ['%Y-%m-%d', '%Y-%m-%d %H:%M:%S'])
    + CASE WHEN regexp_matches($column, '^ *\d{4}') THEN INTERVAL 0 SECOND END
)
