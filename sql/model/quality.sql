-- The views that judge rules: their measures, and the few that are worth reading.

-- name: tested(candidates, splits, significance)
-- Some rules with the p-value of Fisher's one-sided test, and whether it stays below the level when
-- multiplied by the number of rules tested (Bonferroni). The hypergeometric tail is summed only
-- where its terms matter: near the mean, or until they have shrunk by e^-25.
WITH cells AS (
  SELECT rule_id, antecedent, consequent, antecedent_items, count, support, confidence, lift, leverage, conviction,
    group_id,       -- if grouped
    1 AS group_id,  -- unless grouped
    CAST(count AS DOUBLE) AS ac, CAST(antecedent_count AS DOUBLE) AS a,
    CAST(consequent_count AS DOUBLE) AS c, CAST(baskets AS DOUBLE) AS n
  FROM $candidates
), spread AS (
  SELECT *, a * c / n AS mean, 8 * sqrt(a * c * (n - a) * (n - c) / (n * n * n)) + 25 AS reach,
    (a - ac) * (c - ac) / ((ac + 1) * (n - a - c + ac + 1)) AS shrinking,
    lgamma(a + 1) + lgamma(n - a + 1) + lgamma(c + 1) + lgamma(n - c + 1) - lgamma(n + 1) AS margins
  FROM cells
), tails AS (
  SELECT *, CASE WHEN ac < mean - reach THEN 1 ELSE least(1, list_sum(list_transform(
    range(count, 1 + CAST(floor(least(a, c, greatest(ac, mean) + reach,
      CASE WHEN shrinking > 0 AND shrinking < 1 THEN ac + 1 - 25 / ln(shrinking) ELSE n END
    )) AS BIGINT)),
    lambda k: exp(
      margins - lgamma(k + 1) - lgamma(a - k + 1) - lgamma(c - k + 1) - lgamma(n - a - c + k + 1)
    )
  ))) END AS p_value
  FROM spread
)
SELECT t.*, t.p_value * tests.rules <= $significance * (1 + 1e-9) AS is_significant
FROM tails AS t
JOIN (SELECT group_id, count(*) AS rules FROM $splits GROUP BY group_id) AS tests ON tests.group_id = t.group_id;

-- name: members(rules, items)
-- The rules with two or more items in their antecedent: their keys, and a row with each such item's code.
SELECT rule_id, key_in(rule_id) AS key, consequent_in(rule_id) AS consequent_code, i.code
FROM (SELECT rule_id, unnest(antecedent_items) AS item FROM $rules WHERE len(antecedent_items) > 1) AS m
JOIN $items AS i ON same_item(i.item, m.item);

-- name: coded(members)
-- A row per rule, with its members' codes as a list.
SELECT rule_id, key, consequent_code, list(code) AS codes FROM $members GROUP BY rule_id, key, consequent_code;

-- name: with_confidence(sub_rules, itemsets, sides)
-- Rules, given by key and consequent, with their confidence if their itemset is frequent.
SELECT s.*, whole.count / side.count AS confidence
FROM $sub_rules AS s
JOIN $itemsets AS whole ON whole.key = s.key
JOIN $sides AS side ON side.key = xor(s.key, s.consequent_code)
  AND side.valid_from = whole.valid_from AND side.valid_to = whole.valid_to  -- if lifespan
;

-- name: every_sub_rule(coded)
-- Each rule with every rule of the same consequent and a smaller antecedent that is not empty.
SELECT rule_id, consequent_code,
  xor(key, list_bit_xor(list_filter(codes, lambda code, place: (mask >> (place - 1)) & 1 = 1))) AS key
FROM (SELECT *, unnest(range(1, (CAST(1 AS BIGINT) << CAST(len(codes) AS INTEGER)) - 1)) AS mask FROM $coded);

-- name: key_rules
-- The rules that are significant and not redundant. Most redundant rules fall to a rule just one
-- item smaller, so only the rest pay for the test and for the look at every subset.
WITH nearest AS (
  SELECT rule_id, consequent_code, xor(key, code) AS key FROM members($rules, $_items)
), promising AS MATERIALIZED (
  SELECT r.*
  FROM $rules AS r
  ANTI JOIN with_confidence(nearest, $_wider_itemsets, $_sides) AS s
    ON s.rule_id = r.rule_id AND s.confidence >= r.confidence
), significant AS MATERIALIZED (
  SELECT rule_id, antecedent_items FROM tested(promising, $_rule_keys, $significance) WHERE is_significant
), smaller AS (
  SELECT * FROM every_sub_rule(coded(members(significant, $_items)))
)
SELECT r.*
FROM promising AS r
ANTI JOIN with_confidence(smaller, $_wider_itemsets, $_sides) AS s
  ON s.rule_id = r.rule_id AND s.confidence >= r.confidence
WHERE r.rule_id IN (SELECT rule_id FROM significant);

-- name: less_one_item(nodes, origins)
-- Sub-rules, each with the key of every one that is an item `smaller`, and that item's `bit`. An
-- inner join or a WHERE would lower the planner's estimate, and it would keep these rows in memory.
SELECT *, xor(key, codes[place + 1]) AS smaller, CAST(1 AS BIGINT) << place AS bit
FROM (
  SELECT n.*, o.codes, unnest(list_filter(range(len(o.codes)), lambda p: (n.mask >> p) & 1 = 1)) AS place
  FROM $nodes AS n
  LEFT JOIN $origins AS o ON o.origin = n.origin
);

-- name: best_sub_rules
-- For each rule, the best confidence of a rule with the same consequent and a smaller antecedent.
-- It follows from those one item smaller: `reached` walks down to every sub-rule once, a size at a
-- time, and `climbed` carries the best confidence back up.
-- Aggregates of lists cannot spill to disk. So only the rules' antecedents have lists. A sub-rule has one as its
-- `origin`, with a bit in `mask` for each item that is left. A size is picked by a difference,
-- since for an equality DuckDB would keep all sizes in one hash table.
WITH RECURSIVE starts AS MATERIALIZED (
  SELECT key_in(rule_id) AS key, consequent_in(rule_id) AS consequent_code,
    xor(key_in(rule_id), consequent_in(rule_id)) AS origin, CAST(len(antecedent_items) AS INTEGER) AS size
  FROM $rules
  WHERE len(antecedent_items) > 1
), origins AS MATERIALIZED (
  SELECT origin, list(code) AS codes
  FROM (SELECT DISTINCT xor(key, consequent_code) AS origin, code FROM members($rules, $_items))
  GROUP BY origin
), reached AS (
  SELECT key, consequent_code, origin, CAST(-1 AS BIGINT) AS mask, size FROM starts WHERE size - (SELECT max(size) FROM starts) = 0
  UNION ALL
  SELECT key, consequent_code, min(origin), arg_min(mask, origin), any_value(size)
  FROM (
    SELECT smaller AS key, consequent_code, origin, xor(mask, bit) AS mask, size - 1 AS size
    FROM less_one_item((SELECT * FROM reached WHERE size > 1), origins)
    UNION ALL
    SELECT key, consequent_code, origin, -1, size FROM starts WHERE size - (SELECT max(size) FROM reached) = -1
  )
  GROUP BY key, consequent_code
), nodes AS MATERIALIZED (
  SELECT * FROM reached
), known AS MATERIALIZED (
  SELECT n.*, k.confidence
  FROM nodes AS n
  LEFT JOIN with_confidence(nodes, $_wider_itemsets, $_sides) AS k ON k.key = n.key AND k.consequent_code = n.consequent_code
), climbed AS (
  SELECT key, consequent_code, size, confidence, CAST(0 AS DOUBLE) AS best FROM known WHERE size = 1
  UNION ALL
  SELECT e.key, e.consequent_code, any_value(e.size), any_value(e.confidence), max(greatest(c.best, c.confidence))
  FROM less_one_item((SELECT * FROM known WHERE size - (SELECT max(size) FROM climbed) = 1), origins) AS e
  LEFT JOIN climbed AS c ON c.key = e.smaller AND c.consequent_code = e.consequent_code
  GROUP BY e.key, e.consequent_code
)
SELECT 'r' || hex(key) || '-' || hex(consequent_code) AS rule_id, best FROM climbed;

-- name: best_of_every_sub_rule
-- The same by brute force, for Spark, which cannot group inside a recursion.
SELECT rule_id, max(confidence) AS best
FROM with_confidence(every_sub_rule(coded(members($rules, $_items))), $_wider_itemsets, $_sides)
GROUP BY rule_id;

-- name: rule_measures
-- The wider catalogue of measures. Of n baskets, a hold the antecedent, c the consequent, ac both
-- and `neither` neither. The parts are materialized so that they need their memory in turn.
WITH best AS MATERIALIZED (
  SELECT * FROM $_best_sub_rules
), measured AS MATERIALIZED (
  SELECT * FROM tested($rules, $_rule_keys, $significance)
), cells AS MATERIALIZED (
  SELECT t.*, s.best, ac * n - a * c AS excess, n - a - c + ac AS neither,
    nullif(a * (n - a) * c * (n - c), 0) AS margin_product
  FROM measured AS t
  LEFT JOIN best AS s ON s.rule_id = t.rule_id
)
SELECT
  group_id, rule_id, antecedent, consequent, count, support, confidence, lift,
  (ac + 1.9208 - 1.96 * sqrt(ac * (a - ac) / a + 0.9604)) / (a + 3.8416) * n / c AS lift_lower,
  leverage, conviction,
  a / n AS coverage,
  ac / (a + c - ac) AS jaccard,
  ac / sqrt(a * c) AS cosine,
  (ac / a + ac / c) / 2 AS kulczynski,
  abs(a - c) / (a + c - ac) AS imbalance,
  excess / nullif(a * (n - c), 0) AS certainty,
  excess / (a * n) AS added_value,
  ac * neither / nullif((a - ac) * (c - ac), 0) AS odds_ratio,
  excess / nullif(ac * neither + (a - ac) * (c - ac), 0) AS yule_q,
  excess / sqrt(margin_product) AS phi,
  2 * excess / nullif(a * (n - c) + c * (n - a), 0) AS kappa,
  n * excess * excess / margin_product AS chi_square,
  excess / nullif(greatest(ac * (n - a), a * (c - ac)), 0) AS zhang,
  confidence - coalesce(best, 0) AS improvement,
  coalesce(best >= confidence, false) AS is_redundant,
  p_value, is_significant
FROM cells;
