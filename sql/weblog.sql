-- From the fields of a log's lines to visits.

-- name: matches
-- Whether a user agent matches a pattern.
regexp_matches(agent, $pattern);

-- name: robots
-- The user agents that are robots. Each distinct agent is matched once.
SELECT agent FROM (SELECT DISTINCT agent FROM $fields) WHERE list_bool_or([$matches]);

-- name: client(address)
-- The first of some forwarded addresses, without its port, or the file's name that grep puts in front.
CASE WHEN contains($address, ':')
  THEN regexp_replace(regexp_replace(trim(split_part($address, ',', 1)), '^[^:]*\blog\b[^:]*:', ''),
    '^\[(.*)\](?::\d+)?$|^([^:]*):\d+$', '\1\2')
  ELSE split_part($address, ',', 1)
END;

-- name: percent_escaped(address)
-- Apache and nginx write a byte that the browser did not escape as \xc3, for %c3.
CASE WHEN contains($address, '\') THEN regexp_replace($address, '\\x([\da-fA-F]{2})', '%\1', 'g')
  ELSE $address
END;

-- name: spelt(address)
-- One spelling for an address: its escapes in capitals, and none where none is needed.
CASE WHEN contains($address, '%') THEN array_to_string(list_transform(string_split($address, '%'),
  lambda part, place: CASE
    WHEN place = 1 THEN part
    WHEN regexp_matches(part, '^(?i)(2[de]|3\d|[46][1-9a-f]|[57][0-9a]|5f|7e)') THEN url_decode('%' || part[1:2]) || part[3:]
    WHEN regexp_matches(part, '^(?i)[\da-f]{2}') THEN '%' || upper(part[1:2]) || part[3:]
    ELSE '%' || part
  END), '')
  ELSE $address
END;

-- name: without_session_in_path(address)
-- Java puts a session's id behind a semicolon, and ASP.NET in a folder such as (S(id)) or (X(1)S(id)).
CASE WHEN contains($address, ';') OR contains($address, '/(')
  THEN regexp_replace(
    regexp_replace($address, '(?i);(j?sessionid|phpsessid)=[^/?;&]*', '', 'g'),
    '(?i)/\((([asfx]\([\w-]*\))+|[a-z0-5]{24})\)(/|$)', '/'
  )
  ELSE $address
END;

-- name: without_session_in_query(address)
-- An address without session ids among its parameters. Each gets an & in front for the while. A short sid may number a page.
CASE WHEN contains($address, '=')
  THEN regexp_replace(replace(regexp_replace(
    regexp_replace($address, '\?', '?&'),
    '(?i)&((phpsessid|aspsessionid\w*|(j|asp\.net_)?session_?id|sessid|cfid|cftoken|oscsid|zenid)=[^&]*|sid=[\w,-]{26,})', '', 'g'
  ), '?&', '?'), '\?$', '')
  ELSE $address
END;

-- name: visitor_at(address)
-- A visitor is the login if there is one, else the address and user agent. Only a digest is kept.
md5_number(CASE WHEN login <> '-' THEN 'login ' || login ELSE 'host ' || client($address) || chr(10) || agent END);

-- name: is_among(pages)
-- Whether a line's page is one that the user named, with its site or without.
regexp_full_match(path, $pages) OR coalesce(regexp_full_match(site_name || path, $pages), false);

-- name: requests
-- A row per line, with the reason, if any, that it is not a page view. `other_visitors` has who it
-- would be by each address whose meaning the format does not give.
WITH targets AS (
  SELECT *, split_part(percent_escaped(trim(target)), '#', 1) AS url,
    CASE WHEN starts_with(url, 'http') THEN regexp_extract(url, '^https?://([^/?]*)', 1) END AS named_site,
    CASE WHEN starts_with(url, 'http') THEN regexp_replace(url, '^https?://[^/?]*/?', '/') ELSE url END AS local
  FROM $fields
), addresses AS (
  SELECT *, without_session_in_path(local) AS plain, without_session_in_query(plain) AS sessionless
  FROM targets
), paths AS (
  SELECT *, spelt(sessionless) AS address, split_part(address, '?', 1) AS path,
    regexp_replace(lower(coalesce(nullif(site, ''), named_site)), '^www\.|:\d+$|^[-_]$', '', 'g') AS site_name,
    microseconds IS NULL OR status IS NULL OR host IS NULL OR login IS NULL OR method IS NULL
      OR target IS NULL OR contains(line, chr(65533)) AS is_malformed
  FROM addresses
), sorted_out AS (
  SELECT *, CASE
      WHEN trim(line) = '' OR starts_with(line, '#') THEN 'blank or comment'
      WHEN is_malformed THEN 'malformed'
      WHEN agent IN (SELECT agent FROM $robots) THEN 'robot'
      WHEN NOT (status BETWEEN 200 AND 299 OR status = 304) THEN 'failed request'
      WHEN method <> 'GET' THEN 'not a GET'
      WHEN regexp_matches(
        lower(path), '\.(gif|jpe?g|png|webp|avif|svg|ico|bmp|xbm|tiff?|css|m?js|map|woff2?|ttf|otf|eot'
          || '|json|wasm|webmanifest|mp[34]|m4[asv]|webm|og[gv]|wav|mov|mpe?g|avi|m3u8|mpd|vtt|heic|ts)$|^/_next/'
      )
        AND NOT is_among($kept)  -- if $kept
        THEN 'asset'
      WHEN is_among($excluded) THEN 'excluded page'  -- if $excluded
      WHEN path = '' THEN 'malformed'
    END AS reason
  FROM paths
)
SELECT
  reason,
  CASE WHEN reason IS NULL OR reason NOT IN ('blank or comment', 'malformed')
    THEN visitor_at(coalesce(forwarded, host))
  END AS visitor,
  CASE WHEN visitor IS NOT NULL AND len(other_addresses) > 0
    THEN list_transform(other_addresses, lambda other: {'address': hash(other), 'visitor': visitor_at(other)})
  END AS other_visitors,
  microseconds,
  CASE WHEN reason IS NULL THEN if($keep_query, address, path) END AS page,
  CASE WHEN reason IS NULL THEN nullif(site_name, '') END AS site,
  path = '/robots.txt' AS asks_for_robots_txt,
  CASE WHEN reason = 'malformed' THEN left(line, 200) END AS sample
FROM sorted_out;

-- name: health
-- How many of a file's lines are malformed, and one of them.
SELECT
  count(*) FILTER (WHERE reason IS DISTINCT FROM 'blank or comment') AS lines,
  count(sample) AS malformed,
  min(sample) AS sample
FROM $requests;

-- name: sorted_out
-- The requests, with every line of a visitor who asked for /robots.txt put down to a robot.
-- Of a line's other addresses, the first is the client's, unless it never varies: that is a server's.
WITH constant AS (
  SELECT coalesce(list(address), []) AS addresses
  FROM (
    SELECT address
    FROM (SELECT unnest(list_distinct(list_transform(other_visitors, lambda other: other.address))) AS address FROM $requests)
    GROUP BY address
    HAVING count(*) = (SELECT count(other_visitors) FROM $requests)
  )
), identified AS NOT MATERIALIZED (
  SELECT microseconds, site, page, reason, asks_for_robots_txt, coalesce(
    list_filter(other_visitors, lambda other: NOT list_contains(addresses, other.address))[1].visitor, visitor
  ) AS visitor
  FROM $requests CROSS JOIN constant
)
SELECT r.visitor, r.microseconds, r.site, r.page,
  CASE WHEN robot.visitor IS NULL THEN r.reason ELSE 'robot' END AS reason
FROM identified AS r
LEFT JOIN (SELECT DISTINCT visitor FROM identified WHERE asks_for_robots_txt) AS robot
  ON robot.visitor = r.visitor;

-- name: tally
-- How many lines met each fate.
SELECT coalesce(reason, 'kept') AS reason, count(*) AS row_count FROM $sorted_out GROUP BY ALL;

-- name: sites
-- The sites that have page views, the commonest first.
SELECT site FROM $sorted_out WHERE reason IS NULL AND site IS NOT NULL GROUP BY site ORDER BY count(*) DESC, site;

-- name: visits
-- A row per page view. A gap longer than the time-out starts a new visit, and visits are numbered
-- in order of their start. The pages of other sites than the main one have theirs in front.
WITH gaps AS (
  SELECT visitor, microseconds, CASE WHEN site <> $site THEN site || page ELSE page END AS page,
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
  make_timestamp(microseconds) AS utc,  -- if ordered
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
