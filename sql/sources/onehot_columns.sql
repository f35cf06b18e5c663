-- Reads: a one-hot table.
-- Makes: the columns that may not be items: a cell is neither yes nor no, or no two are alike.
SELECT name, example, baskets, is_unique
FROM (
  SELECT mark.name AS name, count(*) AS baskets,
    count(DISTINCT mark.cell) = count(*) AS is_unique,
    min(mark.cell) FILTER (WHERE NOT regexp_full_match(
      lower(trim(mark.cell)), 'true|false|t|f|yes|no|y|n|x|na|nan|null|\?|-|[-+]?[\d.,]*'
    )) AS example
  FROM (SELECT unnest([$marks]) AS mark FROM $source)
  GROUP BY ALL
)
WHERE example IS NOT NULL OR is_unique
ORDER BY example IS NULL, name
