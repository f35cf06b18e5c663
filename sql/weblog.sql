-- From the lines of a web server's log to visits.

-- name: lines
-- One file's lines, whole. Only a W3C log needs them numbered, and so read in order.
SELECT coalesce(line, '') AS line,
  row_number() OVER () AS line_number,  -- if $w3c
FROM read_csv(
  [$files], columns = {'line': 'VARCHAR'}, delim = chr(1), quote = '', escape = '',
  header = false, auto_detect = false, hive_partitioning = false,
  parallel = false,  -- if $w3c
  new_line = '\n'
);

-- name: common
-- The fields of the Common or Combined Log Format. A line of another shape has no time. Splitting
-- at the quotes is several times faster than one pattern with groups.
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
FROM fields;

-- name: w3c
-- The fields of a W3C extended log, such as IIS writes, by the #Fields line above each line.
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
FROM split;

-- name: matches
-- Whether a user agent matches a pattern.
regexp_matches(agent, $pattern);

-- name: robots
-- The user agents that are robots. Each distinct agent is matched once.
SELECT agent FROM (SELECT DISTINCT agent FROM $fields) WHERE list_bool_or([$matches]);

-- name: requests
-- A row per line, with the reason, if any, that it is not a page view. A visitor is the login if
-- there is one, else the host and user agent; only a digest of that is kept.
WITH paths AS (
  SELECT *,
    regexp_replace(split_part(trim(target), '#', 1), '^https?://[^/?]*/?', '/') AS address,
    split_part(address, '?', 1) AS path,
    microseconds IS NULL OR status IS NULL OR host IS NULL OR method IS NULL OR target IS NULL
      OR contains(line, chr(65533)) AS is_malformed
  FROM $fields
), judged AS (
  SELECT *, CASE
      WHEN trim(line) = '' OR starts_with(line, '#') THEN 'blank or comment'
      WHEN is_malformed THEN 'malformed'
      WHEN agent IN (SELECT agent FROM $robots) THEN 'robot'
      WHEN NOT (status BETWEEN 200 AND 299 OR status = 304) THEN 'failed request'
      WHEN method <> 'GET' THEN 'not a GET'
      WHEN regexp_matches(
        lower(path), '\.(gif|jpe?g|png|webp|avif|svg|ico|bmp|xbm|tiff?|css|m?js|map|woff2?|ttf|otf|eot)$'
      ) THEN 'asset'
      WHEN regexp_full_match(path, $excluded) THEN 'excluded page'  -- if $excluded
      WHEN path = '' THEN 'malformed'
    END AS reason
  FROM paths
)
SELECT
  reason,
  CASE WHEN reason IS NULL OR reason NOT IN ('blank or comment', 'malformed') THEN md5_number(
    CASE WHEN login <> '-' THEN 'login ' || login ELSE 'host ' || host || chr(10) || agent END
  ) END AS visitor,
  microseconds,
  CASE WHEN reason IS NULL THEN if($keep_query, address, path) END AS page,
  path = '/robots.txt' AS asks_for_robots_txt,
  CASE WHEN reason = 'malformed' THEN left(line, 200) END AS sample
FROM judged;

-- name: health
-- How many of a file's lines are malformed, and one of them.
SELECT
  count(*) FILTER (WHERE reason IS DISTINCT FROM 'blank or comment') AS lines,
  count(sample) AS malformed,
  min(sample) AS sample
FROM $requests;

-- name: sorted_out
-- The requests, with every line of a visitor who asked for /robots.txt put down to a robot.
SELECT r.visitor, r.microseconds, r.page,
  CASE WHEN robot.visitor IS NULL THEN r.reason ELSE 'robot' END AS reason
FROM $requests AS r
LEFT JOIN (SELECT DISTINCT visitor FROM $requests WHERE asks_for_robots_txt) AS robot
  ON robot.visitor = r.visitor;

-- name: tally
-- How many lines met each fate.
SELECT coalesce(reason, 'kept') AS reason, count(*) AS row_count FROM $sorted_out GROUP BY ALL;

-- name: visits
-- A row per page view. A gap longer than the time-out starts a new visit, and visits are numbered
-- in order of their start.
WITH gaps AS (
  SELECT visitor, microseconds, page,
    microseconds - lag(microseconds) OVER (PARTITION BY visitor ORDER BY microseconds) AS gap
  FROM $sorted_out
  WHERE reason IS NULL
), views AS (
  SELECT *, max(CASE WHEN gap IS NULL OR gap > $minutes * 60e6 THEN microseconds END)
    OVER (PARTITION BY visitor ORDER BY microseconds) AS started
  FROM gaps
)
SELECT
  dense_rank() OVER (ORDER BY started, visitor) AS visit,
  page,
  make_timestamp(microseconds) AS time                                   -- unless $time_zone
  timezone($time_zone, timezone('UTC', make_timestamp(microseconds))) AS time  -- if $time_zone
FROM views;

-- name: in_order
-- The visits in the order that people read them.
SELECT * FROM $visits ORDER BY visit, time, page;

-- name: fates
-- What became of the lines, once --where has had its say.
SELECT reason, row_count FROM $tally WHERE reason <> 'kept'
UNION ALL
SELECT 'left out by --where', sum(row_count) - (SELECT count(*) FROM $lines)
FROM $tally
WHERE reason = 'kept';

-- name: lines_read
-- How many lines there were.
SELECT coalesce(sum(row_count), 0) FROM $tally;
