-- Reads: sorted_lists.
-- Makes: a row per basket and pair of its items. A pair of ranks a > b is the one number
--   a(a - 1)/2 + b, small enough for DuckDB to count in an array instead of a hash table.
WITH places AS (
  SELECT entries, unnest(range(2, len(entries) + 1)) AS place
  FROM $sorted_lists
), leaders AS (
  SELECT
    entries[place] >> 36 AS rank,
    entries[place] & 68719476735 AS local_id,
    entries[1:place - 1] AS partners
  FROM places
), paired AS (
  SELECT (rank * (rank - 1)) >> 1 AS base, local_id, unnest(partners) AS partner
  FROM leaders
)
SELECT base + (partner >> 36) AS pair, local_id
FROM paired
