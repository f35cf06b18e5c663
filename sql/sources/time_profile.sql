-- Reads: a text column, and two ways, a and b, to read it as times.
-- Makes: a value that each cannot read, and one on which they differ.
WITH cells AS (
  SELECT DISTINCT $column FROM $source
  WHERE upper(trim($column)) NOT IN ('', 'NA', 'N/A', '#N/A', 'NULL', 'NAT')
), readings AS (
  SELECT $column AS cell, $a AS a, $b AS b FROM cells
)
SELECT
  min(cell) FILTER (WHERE a IS NULL) AS a_fails,
  min(cell) FILTER (WHERE b IS NULL) AS b_fails,
  min(cell) FILTER (WHERE a <> b) AS differs
FROM readings
