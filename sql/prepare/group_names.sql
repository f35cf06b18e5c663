-- Reads: lines.
-- Makes: a row per group. NULL is a group like any other.
SELECT *, CAST(row_number() OVER (ORDER BY text) AS INTEGER) AS group_id, $code AS code
FROM (
  SELECT group_key, concat_ws(chr(31), 'group', $texts) AS text, concat_ws(', ', $titles) AS title
  FROM (SELECT DISTINCT group_key FROM $lines WHERE basket IS NOT NULL)
)
