-- What the first screen and the export ask of a model's views.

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
  $about,  -- if $about
FROM $items
GROUP BY ALL;

-- name: ranked_pages
-- The three best partners of each item, the commonest item first.
SELECT r.*
FROM $complex_rules AS r
JOIN $items AS i USING (item)
WHERE r.rank <= 3
ORDER BY i.count DESC, r.item, r.rank;

-- name: one_per_itemset
-- The most confident rule of each itemset.
SELECT * FROM $rules
QUALIFY row_number() OVER (PARTITION BY key_in(rule_id) ORDER BY confidence DESC, antecedent, rule_id) = 1;

-- name: best_findings
-- The findings, best first.
SELECT * FROM $findings ORDER BY rank, score DESC, rule_id;

-- name: first_finding
-- The best of all, and how many there are.
SELECT *, count(*) OVER () AS findings FROM $findings ORDER BY rank, score DESC, rule_id LIMIT 1;

-- name: best_itemsets
-- The itemsets, best first.
SELECT * FROM $itemsets
ORDER BY size = 1,
  value DESC,  -- if by_value
  count DESC, itemset;
