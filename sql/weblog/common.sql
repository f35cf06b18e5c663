-- Reads: the lines of a log in the Common or Combined Log Format.
-- Makes: their fields. A line of another shape has no time. Splitting at the quotes is several
--   times faster than one pattern with groups.
WITH unescaped AS (
  SELECT line, replace(replace(replace(line, '\\', '%5C'), '\"', '%22'), ' "" [', ' - [') AS text
  FROM $log_lines
), split AS (
  SELECT line,
    CASE WHEN regexp_full_match(text, '[^"]+\] "[^"]*" \d{3} (\d+|-)( "[^"]*" "[^"]*".*| [^"]*)?')
      THEN string_split(text, '"')
    END AS parts
  FROM unescaped
), fields AS (
  SELECT line, parts, split_part(parts[2], ' ', 1) AS method,
    -- A virtual host may come first, and proxies add a list of addresses.
    regexp_extract(
      parts[1], '^(?:[^ :]+:\d+ )?([^ ]+(?:, [^ ]+)*) [^ ]+ (.+) \[(.*)\] $', ['host', 'login', 'time']
    ) AS who
  FROM split
)
SELECT
  line,
  epoch_us(try_strptime(who.time, '%d/%b/%Y:%H:%M:%S %z')) AS microseconds,
  who.host AS host,
  who.login AS login,
  coalesce(parts[6], '') AS agent,
  method,
  regexp_replace(substring(parts[2], len(method) + 2), ' +HTTP/\S*\s*$', '') AS target,
  TRY_CAST(substring(parts[3], 2, 3) AS INTEGER) AS status
FROM fields
