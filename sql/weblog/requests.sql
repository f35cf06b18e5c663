-- Reads: a log's fields, robots.
-- Makes: a row per line, with the reason, if any, that it is not a page view. A visitor is the
--   login if there is one, else the host and user agent; only a digest of that is kept.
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
      WHEN regexp_full_match(path, $excluded) THEN 'excluded page'  -- if excluded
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
FROM judged
