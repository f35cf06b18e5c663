-- How the rules have changed since the run that a refresh replaced.

-- name: previous_rules
-- What is needed to tell how the rules of a model that is about to be replaced change.
SELECT
  $by,  -- if grouped
  rule_id, antecedent, consequent, count, support, confidence, lift, antecedent_count, antecedent_items,
  consequent_items
FROM $rules;

-- name: previous_counts
-- And its counts, for the rules that are new. Those of lifespans hold in their own windows only.
SELECT group_id, key, count FROM $_itemsets
UNION SELECT group_id, key, count FROM $_sides  -- unless lifespan
UNION SELECT group_id, xor(g.code, i.code), c.count                                              -- unless lifespan
FROM $_item_counts AS c JOIN $_items AS i USING (item_id) JOIN $_groups AS g USING (group_id)  -- unless lifespan
;

-- name: ceilings
-- The most that an itemset can have had without being kept, where that is known.
SELECT group_id, code, min_count - 1 AS count FROM $_groups
WHERE false  -- unless plain
;

-- name: any_change
-- A rule that is not as it was, if there is one.
SELECT 1 AS found
FROM $rules AS r
FULL JOIN $previous AS p ON p.rule_id = r.rule_id
WHERE NOT coalesce(r.count = p.count AND r.support = p.support AND r.confidence = p.confidence AND r.lift = p.lift, false)
LIMIT 1;

-- name: recounts
-- Each new or gone rule's counts in the run that lacks it. If the run before did not keep a new
-- rule's itemset, its count was below the threshold, and no more than a lone consequent's, which is
-- 0 if that was not sold. Of those, take the one nearest to no change.
SELECT rule_id, count, antecedent_count FROM $gone
UNION ALL
SELECT r.rule_id,
  coalesce(whole.count, CASE WHEN c.count IS NOT NULL THEN least(
    c.count,
    CASE WHEN len(r.consequent_items) = 1 THEN coalesce(consequent.count, 0) END,
    CAST(round(r.confidence * a.count) AS BIGINT)
  ) END),
  a.count
FROM (SELECT * FROM $rules ANTI JOIN $previous USING (rule_id)) AS r
JOIN $counts AS a ON a.key = xor(key_in(r.rule_id), consequent_in(r.rule_id))
LEFT JOIN $counts AS whole ON whole.key = key_in(r.rule_id)
LEFT JOIN $ceilings AS c ON c.group_id = a.group_id
LEFT JOIN $counts AS consequent ON consequent.key = xor(c.code, consequent_in(r.rule_id));

-- name: either
-- A group's value now or before, whichever is there.
coalesce($now, $before)                                    -- unless $retyped
coalesce(CAST($now AS VARCHAR), CAST($before AS VARCHAR))  -- if $retyped
;

-- name: rule_changes
-- A row per rule that is new, gone or has other figures.
WITH changes AS (
  SELECT
    $either_group,  -- if grouped
    coalesce(r.rule_id, p.rule_id) AS rule_id,
    CASE WHEN p.rule_id IS NULL THEN 'new' WHEN r.rule_id IS NULL THEN 'gone' ELSE 'changed' END AS change,
    coalesce(r.antecedent, p.antecedent) AS antecedent,
    coalesce(r.consequent, p.consequent) AS consequent,
    r.count,
    p.count AS previous_count,
    r.support,
    p.support AS previous_support,
    r.confidence,
    p.confidence AS previous_confidence,
    r.lift,
    p.lift AS previous_lift,
    verdict(
      coalesce(p.count, o.count), coalesce(p.antecedent_count, o.antecedent_count),
      coalesce(r.count, o.count), coalesce(r.antecedent_count, o.antecedent_count),
      1, count(*) OVER (), $significance
    ) AS verdict
  FROM $rules AS r
  FULL JOIN $_previous_rules AS p ON p.rule_id = r.rule_id
  LEFT JOIN $_recounts AS o ON o.rule_id = coalesce(r.rule_id, p.rule_id)
)
SELECT * FROM changes
WHERE change <> 'changed' OR count <> previous_count OR support <> previous_support
  OR confidence <> previous_confidence OR lift <> previous_lift;

-- name: tally
-- How many changes there are of each kind and verdict.
SELECT change, verdict, count(*) AS rules FROM $rule_changes GROUP BY change, verdict;
