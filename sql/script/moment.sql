-- Reads: nothing.
-- Makes: a macro that reads a time of any type, since a script cannot know its source's types.
CREATE OR REPLACE TEMP MACRO sqlminer_moment
  (t TIMESTAMP) AS ($plain),
  (t DATE) AS ($plain),
  (t TIMESTAMPTZ) AS ($zoned),
  (t BIGINT) AS t,  -- if whole_numbers
  (t VARCHAR) AS CASE
    WHEN coalesce(trim(t), '') = '' THEN NULL
    WHEN $written IS NOT NULL AND ($has_format OR regexp_matches(t, '^ *\d{4}')) THEN $written
    ELSE error('Cannot read the time ' || t || '. Compile with --date-format.')
  END
