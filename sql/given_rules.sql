-- Counts given rules in any baskets, however rare they are there. Items go by their text.

-- name: written
-- The user's own rules: each side is a list, one item, or items with commas between them.
SELECT $antecedent AS antecedent_items, $consequent AS consequent_items FROM $source;

-- name: side
-- A side that is text.
CASE WHEN text_of($column) IN (SELECT item_text FROM $items) THEN [CAST($column AS VARCHAR)]
  WHEN regexp_full_match(CAST($column AS VARCHAR), '\[.*\]') THEN TRY_CAST(CAST($column AS VARCHAR) AS VARCHAR[])
  ELSE list_transform(string_split(trim(CAST($column AS VARCHAR), '{}'), ','), lambda part: trim(part))
END;

-- name: odd
-- Examples of rules with an empty side, or an item on both.
SELECT concat(antecedent_items, []) || ['=>'] || concat(consequent_items, []) AS example
FROM (SELECT CAST(antecedent_items AS VARCHAR[]) AS antecedent_items, CAST(consequent_items AS VARCHAR[]) AS consequent_items FROM $written)
WHERE coalesce(len(antecedent_items) * len(consequent_items), 0) = 0
  OR list_count(antecedent_items || consequent_items) < len(antecedent_items || consequent_items)
  OR list_contains(antecedent_items || consequent_items, '') OR list_has_any(antecedent_items, consequent_items)
LIMIT 3;

-- name: key_of(items)
-- The XOR of some items' codes.
list_bit_xor(list_transform($items, lambda item: code_of(CAST(item AS VARCHAR))));

-- name: as_rules
-- Them with the ids that a model would give them, in each group.
WITH sides AS (
  SELECT DISTINCT
    list_sort(list_distinct(list_transform(antecedent_items, lambda item: text_of(item)))) AS antecedent_items,
    list_sort(list_distinct(list_transform(consequent_items, lambda item: text_of(item)))) AS consequent_items
  FROM $written
)
SELECT
  $by,  -- if grouped
  'r' || hex(xor(g.code, key_of(antecedent_items || consequent_items))) || '-' || hex(key_of(consequent_items)) AS rule_id,
  array_to_string(antecedent_items, ', ') AS antecedent, array_to_string(consequent_items, ', ') AS consequent,
  antecedent_items, consequent_items
FROM sides, $groups AS g;

-- name: sides
-- Each rule's itemset, antecedent and consequent, with their items' ids. What is left of a rule's
-- key without its items' codes is its group's.
WITH members AS (
  SELECT rule_id, 'antecedent' AS part, CAST(unnest(antecedent_items) AS VARCHAR) AS text FROM $rules
  UNION ALL
  SELECT rule_id, 'consequent', CAST(unnest(consequent_items) AS VARCHAR) FROM $rules
), known AS (
  SELECT m.rule_id, unnest([m.part, 'whole']) AS part, t.code, i.item_id
  FROM members AS m
  JOIN (SELECT text, code_of(text) AS code FROM (SELECT DISTINCT text FROM members)) AS t USING (text)
  LEFT JOIN $items AS i ON i.code = t.code
), parts AS (
  SELECT rule_id, part, bit_xor(code) AS code, list_sort(list(item_id)) AS item_ids, count(item_id) = count(*) AS is_known
  FROM known
  GROUP BY rule_id, part
)
SELECT p.rule_id, p.part, g.group_id, g.baskets, xor(g.code, p.code) AS key, p.item_ids, p.is_known
FROM parts AS p
JOIN parts AS whole ON whole.rule_id = p.rule_id AND whole.part = 'whole'
JOIN $groups AS g ON g.code = xor(key_in(p.rule_id), whole.code);

-- name: wanted
-- Those that can occur, each once.
SELECT group_id, key, any_value(item_ids) AS item_ids FROM $sides WHERE is_known GROUP BY group_id, key;

-- name: counts
-- Each rule's counts. An unknown item or group counts 0.
SELECT r.rule_id,
  coalesce(max(t.count) FILTER (WHERE s.part = 'whole'), 0) AS count,
  coalesce(max(t.count) FILTER (WHERE s.part = 'antecedent'), 0) AS antecedent_count,
  coalesce(max(t.count) FILTER (WHERE s.part = 'consequent'), 0) AS consequent_count,
  coalesce(max(s.baskets), 0) AS baskets
FROM $rules AS r
LEFT JOIN $sides AS s ON s.rule_id = r.rule_id
LEFT JOIN $tallies AS t ON t.key = s.key
GROUP BY r.rule_id;

-- name: unknown
-- A few of the rules' items that no basket holds, and how many there are.
SELECT text, count(*) OVER () AS items
FROM (SELECT DISTINCT CAST(unnest(antecedent_items || consequent_items) AS VARCHAR) AS text FROM $rules)
WHERE code_of(text) NOT IN (SELECT code FROM $items)
ORDER BY text
LIMIT 5;

-- name: without_group
-- How many rules are of a group that has no basket.
SELECT count(*) AS rules FROM $counts WHERE baskets = 0;

-- name: of_model
-- What a check needs of a model's rules.
SELECT
  $by,  -- if $by
  rule_id, antecedent, consequent, antecedent_items, consequent_items, count AS model_count,
  antecedent_count AS model_antecedent_count, support AS model_support, confidence AS model_confidence,
  lift AS model_lift, leverage AS model_leverage,
  count / customers AS model_effect  -- if has_customers
  1 AS model_effect                  -- unless has_customers
FROM $rules;

-- name: verdicts
-- Whether each of a model's rules holds here as it did there. The model's customers are gone, so
-- their design effect is taken as the rule's baskets per customer.
WITH sides AS (
  SELECT r.rule_id, r.model_count AS x, r.model_antecedent_count AS m, c.count AS y, c.antecedent_count AS n,
    pooled(r.model_count, r.model_antecedent_count, c.count, c.antecedent_count) AS p, r.model_effect
  FROM $rules AS r
  JOIN $counts AS c USING (rule_id)
), effects AS (
  SELECT s.*, greatest(
    scatter(p, h.held_squares, h.products, h.occasion_squares) / nullif(n * p * (1 - p), 0),  -- if $habits
    model_effect, 1
  ) AS effect
  FROM sides AS s
  LEFT JOIN $habits AS h ON h.id = s.rule_id  -- if $habits
)
SELECT rule_id, verdict(x, m, y, n, effect, count(*) OVER (), $significance) AS verdict FROM effects;

-- name: checked
-- The rules with their measures here and, for a model's, whether that is what the model found.
WITH here AS (SELECT rule_id, rates() FROM $counts)
SELECT
  $by,  -- if $by
  rule_id, antecedent, consequent, antecedent_items, consequent_items, here.* EXCLUDE (rule_id),
  support - (antecedent_count / nullif(baskets, 0)) * (consequent_count / nullif(baskets, 0)) AS leverage,
  (1 - consequent_count / nullif(baskets, 0)) / nullif(1 - confidence, 0) AS conviction,
  model_count, model_antecedent_count, model_support, model_confidence, model_lift,  -- if $of_model
  verdict,  -- if $verdicts
  CASE WHEN len(antecedent_items || consequent_items) = 2 THEN coalesce(e.expected, 0) END AS expected,
  count / nullif(e.expected, 0) AS adjusted_lift
FROM $rules
JOIN here USING (rule_id)
JOIN $verdicts USING (rule_id)  -- if $verdicts
LEFT JOIN (SELECT key AS "its key", expected FROM $expected) AS e ON e."its key" = key_in(rule_id)
ORDER BY
  model_leverage DESC,  -- if $of_model
  leverage DESC, antecedent, consequent, rule_id;

-- name: gone
-- The rules of the run before that this one lacks.
SELECT p.* FROM $previous AS p ANTI JOIN $rules AS r USING (rule_id);
