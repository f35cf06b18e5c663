-- Negative rules need the count of every frequent itemset with every frequent item outside it.

-- name: volume
-- How many such pairs there are, if too many.
SELECT sum(itemsets * items) AS example
FROM (
  SELECT count(*) AS itemsets, sum(CASE WHEN len(item_ids) = 1 THEN 1 ELSE 0 END) AS items
  FROM $frequent
  GROUP BY group_id
)
HAVING sum(itemsets * items) > $most;

-- name: counts
-- The baskets that hold both, even none; kept if chi-square says that the two are not independent.
WITH together AS (
  SELECT m.key, w.item_id,
    sum(bit_count(m.word & w.word) * m.weight) AS weight,  -- if sums_weights
    sum(bit_count(m.word & w.word)) AS count
  FROM $matches AS m
  JOIN $item_words AS w ON w.block = m.block AND (m.word & w.word) <> 0
  GROUP BY m.key, w.item_id
), cells AS (
  SELECT a.group_id, a.key AS a_key, b.key AS b_key,
    CAST(a.weight AS DOUBLE) AS a_weight, CAST(b.weight AS DOUBLE) AS b_weight,  -- if sums_weights
    CAST(coalesce(t.weight, 0) AS DOUBLE) AS weight,                             -- if sums_weights
    CAST(a.count AS DOUBLE) AS a, CAST(b.count AS DOUBLE) AS b,
    CAST(coalesce(t.count, 0) AS DOUBLE) AS ab, CAST(g.baskets AS DOUBLE) AS n
  FROM $frequent AS a
  JOIN (SELECT *, item_ids[1] AS item_id FROM $frequent WHERE len(item_ids) = 1) AS b
    ON b.group_id = a.group_id
  JOIN $groups AS g ON g.group_id = a.group_id
  LEFT JOIN together AS t ON t.key = a.key AND t.item_id = b.item_id
  WHERE NOT list_contains(a.item_ids, b.item_id)
), tested AS (
  SELECT *, n * pow(n * ab - a * b, 2) / nullif(a * (n - a) * b * (n - b), 0) AS chi_square
  FROM cells
)
SELECT
  a_weight, b_weight, weight,  -- if sums_weights
  group_id, a_key, b_key, CAST(ab AS BIGINT) AS count, chi_square
FROM tested
WHERE chi_square >= $min_chi_square * (1 - 1e-9);

-- name: negative_rules
-- The rules with a negated side that pass the thresholds. Items that avoid each other give a=>!b and
-- !a=>b; items that attract give !a=>!b. So no rule contradicts a positive one.
WITH sides AS (
  SELECT *,
    array_to_string(items, ', ') AS itemset  -- unless labelled
  FROM $_itemsets
), cells AS (
  SELECT
    x.group_id, x.a_key, x.b_key, x.chi_square, g.min_count, g.min_score, g.baskets,
    a.itemset AS antecedent, a.items AS antecedent_items,
    b.itemset AS consequent, b.items AS consequent_items,
    a.count AS a_count, b.count AS b_count, x.count,
    x.a_weight AS a, x.b_weight AS b, x.weight AS ab, CAST(g.weight AS DOUBLE) AS n,  -- if sums_weights
    CAST(a.count AS DOUBLE) AS a, CAST(b.count AS DOUBLE) AS b,                       -- unless sums_weights
    CAST(x.count AS DOUBLE) AS ab, CAST(g.baskets AS DOUBLE) AS n,                    -- unless sums_weights
    unnest(['a=>!b', '!a=>b', '!a=>!b']) AS form
  FROM $_negative_counts AS x
  JOIN $_groups AS g ON g.group_id = x.group_id
  JOIN sides AS a ON a.key = x.a_key
  JOIN sides AS b ON b.key = x.b_key
), forms AS (
  SELECT *,
    CASE form
      WHEN 'a=>!b' THEN a_count - count
      WHEN '!a=>b' THEN b_count - count
      ELSE baskets - a_count - b_count + count
    END AS holding,
    CASE form WHEN 'a=>!b' THEN a - ab WHEN '!a=>b' THEN b - ab ELSE n - a - b + ab END AS held,
    CASE form WHEN 'a=>!b' THEN a ELSE n - a END AS covered,
    abs(n * ab - a * b) / nullif(n * n, 0) AS interest
  FROM cells
  WHERE CASE form WHEN '!a=>!b' THEN eased(n * ab) > a * b ELSE n * ab < eased(a * b) END
)
SELECT
  group_id,
  'n' || hex(a_key) || '-' || hex(b_key) || '-' || form AS rule_id,
  form, antecedent, consequent, antecedent_items, consequent_items,
  holding AS count,
  baskets,
  held / n AS support,
  held / covered AS confidence,
  interest, chi_square
FROM forms
WHERE holding >= min_count
  AND held / nullif(n, 0) >= eased(min_score)
  AND held / nullif(covered, 0) >= eased($min_confidence)
  AND interest >= eased($min_interest)  -- if $min_interest
;
