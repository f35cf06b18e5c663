-- Reads: the numbered lines of a W3C extended log, such as IIS writes.
-- Makes: their fields, by the #Fields line above each. A line that does not fit has no time.
WITH directives AS (
  SELECT line_number, regexp_split_to_array(lower(trim(substring(line, 9))), '[ \t]+') AS names
  FROM $log_lines
  WHERE starts_with(line, '#Fields:')
), places AS (
  SELECT line_number, len(names) AS width,
    list_position(names, 'date') AS date_at,
    list_position(names, 'time') AS time_at,
    list_position(names, 'c-ip') AS host_at,
    list_position(names, 'cs-username') AS login_at,
    list_position(names, 'cs(user-agent)') AS agent_at,
    list_position(names, 'cs-method') AS method_at,
    coalesce(list_position(names, 'cs-uri-stem'), list_position(names, 'cs-uri')) AS path_at,
    list_position(names, 'cs-uri-query') AS query_at,
    list_position(names, 'sc-status') AS status_at
  FROM directives
), split AS (
  SELECT l.line, p.*, string_split(replace(trim(l.line), chr(9), ' '), ' ') AS cells
  FROM $log_lines AS l
  ASOF LEFT JOIN places AS p ON l.line_number >= p.line_number
)
SELECT
  line,
  CASE WHEN len(cells) = width THEN epoch_us(try_strptime(
    cells[date_at] || ' ' || cells[time_at], ['%Y-%m-%d %H:%M:%S', '%Y-%m-%d %H:%M:%S.%f']
  )) END AS microseconds,
  cells[host_at] AS host,
  coalesce(cells[login_at], '-') AS login,
  coalesce(replace(replace(cells[agent_at], '+', ' '), '%20', ' '), '') AS agent,
  cells[method_at] AS method,
  cells[path_at] || coalesce('?' || nullif(cells[query_at], '-'), '') AS target,
  TRY_CAST(cells[status_at] AS INTEGER) AS status
FROM split
