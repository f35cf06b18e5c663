-- Reads: one file's requests.
-- Makes: how many of its lines are malformed, and one of them.
SELECT
  count(*) FILTER (WHERE reason IS DISTINCT FROM 'blank or comment') AS lines,
  count(sample) AS malformed,
  min(sample) AS sample
FROM $requests
