-- Reads: a text column of numbers, perhaps with thousands separators.
-- Makes: the numbers; marks such as NA are NULL.
SELECT TRY_CAST(
  replace(regexp_replace($column, '[^-+0-9eE' || $decimal || ']', '', 'g'), ',', '.') AS DOUBLE
)
