-- From the lines of a web server's log to their fields. A line of another shape has no time.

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

-- name: unescaped(line)
-- A line without quotes inside its quoted fields.
replace(replace($line, '\\', '%5C'), '\"', '%22');

-- name: is_address(text)
-- Whether text starts with an IP address.
regexp_matches($text, '^(\d+\.\d+\.\d+\.\d+|\[?[\da-fA-F]*:[\da-fA-F]*:)');

-- name: is_private(text)
-- Whether an address is in a private network.
regexp_matches($text, '^(10|127|172\.(1[6-9]|2\d|3[01])|192\.168)\.');

-- name: has_port(text)
-- Whether an address has a port. A forwarded client has none; the server in front or behind has one.
regexp_matches($text, '^([\d.]+|\[[^\]]*\]):\d');

-- name: decoded_agent(text)
-- A user agent with its spaces back. IIS writes them as +, and CloudFront as %20 or %2520.
CASE
  WHEN contains($text, ' ') THEN $text
  WHEN regexp_matches($text, '%(25)?20') THEN coalesce(try(url_decode(replace($text, '%25', '%'))), replace($text, '%20', ' '))
  ELSE replace($text, '+', ' ')
END;

-- name: moment(text, zone)
-- A time as servers write it, in microseconds. The zone is for one that has none.
CASE
  WHEN regexp_full_match($text, '\d{9,10}(\.\d+)?') THEN CAST(CAST($text AS DOUBLE) * 1e6 AS BIGINT)
  WHEN regexp_full_match($text, '\d{13}|\d{16}|\d{19}') THEN CAST(left($text || '000', 16) AS BIGINT)
  WHEN regexp_full_match($text, '\d{4}-[\d-]+[ T][\d:.]+') THEN epoch_us(timezone($zone, TRY_CAST($text AS TIMESTAMP)))
  WHEN regexp_matches($text, '^\d{4}-') THEN epoch_us(TRY_CAST($text AS TIMESTAMPTZ))
  ELSE epoch_us(try_strptime(trim($text, '[]'), '%d/%b/%Y:%H:%M:%S %z'))
END;

-- name: target_of(request)
-- The middle of GET /page HTTP/1.1.
regexp_replace(substring($request, strpos($request, ' ') + 1), ' +HTTP/\S*\s*$', '');

-- name: common
-- The Common and Combined Log Formats, perhaps with a site or a forwarded address before the client
-- or at the end. Splitting at the quotes is several times faster than one pattern with groups.
WITH split AS (
  SELECT line,
    CASE WHEN regexp_full_match(text, '[^"]+\] "[^"]*" \d{3} (\d+|-)( "[^"]*" "[^"]*".*| [^"]*)?')
      THEN string_split(text, '"')
    END AS parts
  FROM (SELECT line, replace(unescaped(line), ' "" [', ' - [') AS text FROM $log_lines)
), words AS (
  SELECT line, parts, string_split(replace(split_part(parts[1], ' [', 1), ', ', ','), ' ') AS words
  FROM split
), placed AS (
  -- The client stands before the identity, which is a dash in all but the oldest logs.
  SELECT *, coalesce(list_position(words[2:-2], '-'), 1) AS client_at FROM words
), sited AS (
  SELECT *, CASE WHEN client_at = 2 THEN trim(words[2], '()') ELSE words[client_at] END AS client,
    CASE WHEN client_at = 2 THEN words[1] END AS before,
    CASE WHEN client_at = 2 THEN is_address(words[1]) END AS starts_with_address,
    CASE WHEN parts[7] <> '' THEN list_transform(parts[7:10], lambda part: trim(part)) END AS at_end
  FROM placed
)
SELECT
  line,
  epoch_us(try_strptime(split_part(parts[1], ' [', -1), '%d/%b/%Y:%H:%M:%S %z] ')) AS microseconds,
  CASE
    WHEN starts_with_address AND NOT is_address(client) THEN client
    WHEN NOT starts_with_address THEN CASE WHEN before NOT LIKE '%:%:%' THEN before END
    WHEN client_at = 1 AND contains(words[2], '.') THEN words[2]
    ELSE list_filter(at_end, lambda part: regexp_full_match(part, '([\w-]+\.)+[a-z]{2,}(:\d+)?'))[1]
  END AS site,
  CASE WHEN starts_with_address AND NOT is_address(client) THEN before ELSE client END AS host,
  CAST(NULL AS VARCHAR) AS forwarded,
  CASE WHEN at_end IS NOT NULL OR starts_with_address THEN list_filter(
    list_append(
      list_transform(at_end, lambda part: regexp_extract(part, '^[^ ,]*')),
      CASE WHEN is_address(client) AND (is_private(client) OR NOT is_private(before)) THEN before END
    ),
    lambda part: is_address(part) AND NOT has_port(part)
  ) END AS other_addresses,
  CASE WHEN len(words) = client_at + 2 THEN words[-1]
    ELSE nullif(array_to_string(words[client_at + 2:], ' '), '')
  END AS login,
  coalesce(parts[6], '') AS agent,
  split_part(parts[2], ' ', 1) AS method,
  target_of(parts[2]) AS target,
  TRY_CAST(substring(parts[3], 2, 3) AS INTEGER) AS status
FROM sited;

-- name: matched
-- The fields that a pattern's groups have.
SELECT line, unnest(regexp_extract(unescaped(line), $pattern, [$names])) FROM $log_lines;

-- name: json_field
-- One field of a line of JSON.
coalesce(found[$place], '');

-- name: json_values
-- The fields at some paths. A server's own message, as on starting up, counts as a comment.
SELECT $fields,
  CASE WHEN found[$status_at] IS NULL AND found IS NOT NULL AND contains(line, '"msg"') THEN '#' ELSE line END AS  -- if $status_at
  line
FROM (SELECT line, CASE WHEN json_valid(line) THEN json_extract_string(line, [$paths]) END AS found FROM $log_lines);

-- name: address
-- A forwarding header, if it has an address.
CASE WHEN is_address($text) THEN $text END;

-- name: by_name
-- Named fields in the common form. What a format does not log is empty. A time without a zone
-- is local, but for the W3C's separate date and time, which are UTC.
SELECT
  line,
  epoch_us(timezone($zone, try_strptime("time", [$time_formats]))) AS microseconds,  -- if $time_formats
  CASE WHEN "time" LIKE '__:%' THEN moment("date" || ' ' || "time", 'UTC')            -- unless $time_formats
    ELSE moment("time", $zone) END AS microseconds,                                  -- unless $time_formats
  site, host,
  coalesce($forwarded, NULL) AS forwarded,  -- if $forwarded
  CAST(NULL AS VARCHAR) AS forwarded,       -- unless $forwarded
  CAST(NULL AS VARCHAR[]) AS other_addresses,
  coalesce(nullif(login, ''), '-') AS login,
  decoded_agent(agent) AS agent,
  coalesce(nullif(method, ''), nullif(split_part(request, ' ', 1), ''), 'GET') AS method,
  CASE WHEN request <> '' THEN target_of(request)
    WHEN query IN ('', '-') OR contains(target, '?') THEN target
    ELSE target || '?' || ltrim(query, '?')
  END AS target,
  TRY_CAST(status AS INTEGER) AS status
FROM $fields;

-- name: directives
-- The names in each #Fields line of a W3C log.
SELECT line_number, regexp_split_to_array(lower(trim(substring(line, 9))), '[ \t]+') AS names
FROM $log_lines
WHERE starts_with(line, '#Fields:');

-- name: forwarded_cell
-- One of a W3C line's forwarding headers.
cells[forwarded_at[$place]];

-- name: w3c
-- The fields of a W3C extended log, such as IIS writes, by the #Fields line above each line.
-- IIS ignores the case of a path.
WITH places AS (
  SELECT line_number, len(names) AS width,
    list_position(names, 'date') AS date_at,
    list_position(names, 'time') AS time_at,
    list_position(names, 'c-ip') AS host_at,
    list_transform([$headers], lambda header: list_position(names, header)) AS forwarded_at,  -- if $headers
    coalesce(list_position(names, 'x-host-header'), list_position(names, 'cs-host')) AS site_at,
    list_position(names, 'cs-username') AS login_at,
    list_position(names, 'cs(user-agent)') AS agent_at,
    list_position(names, 'cs-method') AS method_at,
    coalesce(list_position(names, 'cs-uri-stem'), list_position(names, 'cs-uri')) AS path_at,
    list_position(names, 'cs-uri-query') AS query_at,
    list_position(names, 'sc-status') AS status_at
  FROM $directives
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
  cells[site_at] AS site,
  cells[host_at] AS host,
  coalesce($forwarded, NULL) AS forwarded,  -- if $forwarded
  CAST(NULL AS VARCHAR) AS forwarded,       -- unless $forwarded
  CAST(NULL AS VARCHAR[]) AS other_addresses,
  coalesce(cells[login_at], '-') AS login,
  coalesce(decoded_agent(cells[agent_at]), '') AS agent,
  cells[method_at] AS method,
  if($ignores_case, lower(cells[path_at]), cells[path_at]) || coalesce('?' || nullif(cells[query_at], '-'), '') AS target,
  TRY_CAST(cells[status_at] AS INTEGER) AS status
FROM split;
