-- Reads: text columns, and two ways, a and b, to read a cell as a time.
-- Makes: a value that each cannot read, and one on which they differ.
WITH cells AS (
  SELECT DISTINCT cell FROM (SELECT unnest([$columns]) AS cell FROM $source)
), readings AS (
  SELECT cell, $a AS a, $b AS b
  FROM cells
  WHERE upper(trim(cell)) NOT IN ('', 'NA', 'N/A', '#N/A', 'NULL', 'NAN', 'NAT')
)
SELECT
  min(cell) FILTER (WHERE a IS NULL) AS a_fails,
  min(cell) FILTER (WHERE b IS NULL) AS b_fails,
  min(cell) FILTER (WHERE a <> b) AS differs
FROM readings
