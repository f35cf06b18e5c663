-- What the summary, the shortlist, the export and the report ask of a model's views.

-- name: case_twins
-- How many sets of items differ only in letter case, and one such set.
SELECT min(text) AS one, max(text) AS other, count(*) OVER () AS sets
FROM (SELECT DISTINCT CAST(item AS VARCHAR) AS text FROM $items)
GROUP BY lower(text)
HAVING count(*) > 1
ORDER BY one
LIMIT 1;

-- name: changes
-- How many changes there are of each kind.
SELECT change, count(*) AS rules FROM $rule_changes GROUP BY change;

-- name: strongest
-- The rules of most leverage; with a size, only the short ones.
SELECT * FROM $rules
WHERE size <= $size  -- if $size
ORDER BY leverage DESC, rule_id LIMIT $most;

-- name: item_totals
-- A grouped model's items, each once, as a dimension for BI tools.
SELECT item_id, item, label, CAST(sum(count) AS BIGINT) AS count,
  sum(count) / (SELECT baskets FROM $run) AS support,
  min(valid_from) AS valid_from, max(valid_to) AS valid_to,  -- if lifespan
FROM $items
GROUP BY item_id, item, label;
