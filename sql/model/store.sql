-- What the store does to every view. A view's own step always has a group_id, and never the groups' names.

-- name: named
-- A view's rows, with their group's own columns.
SELECT g.group_id, $names, v.* EXCLUDE (group_id)
FROM $rows AS v
JOIN $_group_names AS g ON g.group_id = v.group_id;

-- name: ungrouped
-- The rows of a model without groups, as its users see them.
SELECT * EXCLUDE (group_id) FROM $rows;

-- name: one_group
-- Such rows as a view's step wants them.
SELECT 1 AS group_id, * FROM $rows;

-- name: with_column
-- A view of an earlier format, with a column that it lacks.
SELECT *, $column FROM $rows;

-- name: no_number
-- What stands in such a column.
CAST(NULL AS DOUBLE);

-- name: sides_key
-- Format 1 knows a rule in all groups only by its two sides.
antecedent || chr(31) || consequent;

-- name: sparse_recounts
-- Format 2 kept only what a verdict needs of a new or gone rule.
SELECT *, CAST(NULL AS BIGINT) AS consequent_count, CAST(NULL AS BIGINT) AS baskets, false AS is_known,
  CAST(NULL AS BIGINT) AS at_most
FROM $rows;
