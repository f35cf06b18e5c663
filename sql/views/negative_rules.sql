-- Reads: the stored negative counts, itemsets and groups.
-- Makes: the rules with a negated side that pass the thresholds. Items that avoid each other give
--   a=>!b and !a=>b; items that attract give !a=>!b. So no rule contradicts a positive one.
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
    x.a_weight AS a, x.b_weight AS b, x.weight AS ab, CAST(g.weight AS DOUBLE) AS n,  -- if carried
    CAST(a.count AS DOUBLE) AS a, CAST(b.count AS DOUBLE) AS b,                       -- unless carried
    CAST(x.count AS DOUBLE) AS ab, CAST(g.baskets AS DOUBLE) AS n,                    -- unless carried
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
  WHERE CASE form WHEN '!a=>!b' THEN n * ab * $slack > a * b ELSE n * ab < a * b * $slack END
)
SELECT
  $by,  -- if grouped
  'n' || hex(a_key) || '-' || hex(b_key) || '-' || form AS rule_id,
  form AS form,
  antecedent AS antecedent,
  consequent AS consequent,
  antecedent_items AS antecedent_items,
  consequent_items AS consequent_items,
  holding AS count,
  baskets AS baskets,
  held / n AS support,
  held / covered AS confidence,
  interest AS interest,
  chi_square AS chi_square
FROM forms
JOIN $_group_names AS g USING (group_id)  -- if grouped
WHERE holding >= min_count
  AND held / nullif(n, 0) >= min_score * $slack
  AND held / nullif(covered, 0) >= $min_confidence * $slack
  AND interest >= $min_interest * $slack
