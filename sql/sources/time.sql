-- Reads: a text column of dates or times, as people write them.
-- Makes: the local times, or NULL where no format fits.
SELECT CASE
  WHEN regexp_matches($column, '^ *\d{4}-.*:\d\d(\.\d+)? ?(Z|UTC|[+-]\d\d(:?\d\d)?) *$')
    THEN timezone(
      $time_zone, TRY_CAST(regexp_replace(
        regexp_replace(trim($column), ' ([+Z-])', '\1'), '([ T]\d\d:\d\d)([ +Z-])', '\1:00\2'
      ) AS TIMESTAMPTZ)
    )
  WHEN regexp_full_match($column, '\d{4}-\d\d-\d\d([ T][\d:.]+)?') THEN TRY_CAST($column AS TIMESTAMP)
  WHEN regexp_full_match($column, '\d{8}') THEN try_strptime($column, '%Y%m%d')
  WHEN regexp_matches($column, '^ *\d{4}')
    THEN try_strptime(regexp_replace(trim($column), '[-./, ]+', ' ', 'g'), [$year_first])
  ELSE try_strptime(regexp_replace(trim($column), '[-./, ]+', ' ', 'g'), [$formats])
END
