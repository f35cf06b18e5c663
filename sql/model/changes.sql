-- How the rules have changed since the run that a refresh replaced.

-- name: previous_rules
-- What is needed to tell how the rules of a model that is about to be replaced change.
SELECT
  $by,  -- if grouped
  rule_id, antecedent, consequent, count, support, confidence, lift, antecedent_count, antecedent_items,
  consequent_items
FROM $rules;

-- name: previous_run
-- When it was mined, and from what.
SELECT created_at, baskets, first_time, last_time FROM $run;

-- name: previous_counts
-- And its counts, for the rules that are new. Those of lifespans hold in their own windows only.
SELECT group_id, key, count FROM $_itemsets
UNION SELECT group_id, key, count FROM $_sides  -- unless lifespan
UNION SELECT group_id, xor(g.code, i.code), c.count                                              -- unless lifespan
FROM $_item_counts AS c JOIN $_items AS i USING (item_id) JOIN $_groups AS g USING (group_id)  -- unless lifespan
;

-- name: ceilings
-- The most that an itemset can have had without being kept, where that is known.
SELECT code, baskets,
  min_count - 1 AS count         -- if plain
  CAST(NULL AS BIGINT) AS count  -- unless plain
FROM $_groups;

-- name: any_change
-- A rule that is not as it was, if there is one.
SELECT 1 AS found
FROM $rules AS r
FULL JOIN $previous AS p ON p.rule_id = r.rule_id
WHERE NOT coalesce(r.count = p.count AND r.support = p.support AND r.confidence = p.confidence AND r.lift = p.lift, false)
LIMIT 1;

-- name: recounts
-- Each new or gone rule's counts in the run that lacks it. If the run before did not keep a new
-- rule's itemset, its count was below the threshold, and no more than either side's; a lone item
-- without a count was not sold. For the verdict, take the count that is nearest to no change.
WITH new AS (
  SELECT r.rule_id, r.confidence, whole.count, a.count AS antecedent_count, c.count AS consequent_count, g.baskets,
    CASE WHEN g.count IS NOT NULL THEN least(
      g.count,
      CASE WHEN len(r.antecedent_items) = 1 THEN coalesce(a.count, 0) ELSE a.count END,
      CASE WHEN len(r.consequent_items) = 1 THEN coalesce(c.count, 0) ELSE c.count END
    ) END AS at_most
  FROM (SELECT * FROM $rules ANTI JOIN $previous USING (rule_id)) AS r
  JOIN $ceilings AS g ON g.code = xor(key_in(r.rule_id), key_in(r.rule_key))
  LEFT JOIN $counts AS whole ON whole.key = key_in(r.rule_id)
  LEFT JOIN $counts AS a ON a.key = xor(key_in(r.rule_id), consequent_in(r.rule_id))
  LEFT JOIN $counts AS c ON c.key = xor(g.code, consequent_in(r.rule_id))
)
SELECT rule_id, count, antecedent_count, consequent_count, baskets, true AS is_known, CAST(NULL AS BIGINT) AS at_most
FROM $gone
UNION ALL
SELECT rule_id,
  coalesce(count, CASE WHEN at_most IS NOT NULL THEN least(at_most, CAST(round(confidence * antecedent_count) AS BIGINT)) END),
  antecedent_count, consequent_count, baskets,
  count IS NOT NULL OR coalesce(at_most = 0, false),
  CASE WHEN count IS NULL AND at_most > 0 THEN at_most END
FROM new;

-- name: either
-- A group's value now or before, whichever is there.
coalesce($now, $before)                                    -- unless $retyped
coalesce(CAST($now AS VARCHAR), CAST($before AS VARCHAR))  -- if $retyped
;

-- name: rule_changes
-- A row per rule that is new, gone or has other figures. The side that lacks it has its recounted
-- figures, or their ceiling.
WITH recounted AS (
  SELECT rule_id, rates() FROM $_recounts WHERE is_known
), changes AS (
  SELECT
    $either_group,  -- if grouped
    coalesce(r.rule_id, p.rule_id) AS rule_id,
    CASE WHEN p.rule_id IS NULL THEN 'new' WHEN r.rule_id IS NULL THEN 'gone' ELSE 'changed' END AS change,
    coalesce(r.antecedent, p.antecedent) AS antecedent,
    coalesce(r.consequent, p.consequent) AS consequent,
    coalesce(r.count, k.count) AS count, coalesce(p.count, k.count) AS previous_count,
    coalesce(r.support, k.support) AS support, coalesce(p.support, k.support) AS previous_support,
    coalesce(r.confidence, k.confidence) AS confidence, coalesce(p.confidence, k.confidence) AS previous_confidence,
    coalesce(r.lift, k.lift) AS lift, coalesce(p.lift, k.lift) AS previous_lift,
    verdict(
      coalesce(p.count, o.count), coalesce(p.antecedent_count, o.antecedent_count),
      coalesce(r.count, o.count), coalesce(r.antecedent_count, o.antecedent_count),
      1, count(*) OVER (), $significance
    ) AS verdict,
    coalesce(r.antecedent_count, o.antecedent_count) AS antecedent_count,
    coalesce(p.antecedent_count, o.antecedent_count) AS previous_antecedent_count,
    o.at_most AS previous_count_at_most,
    o.at_most / o.antecedent_count AS previous_confidence_at_most
  FROM $rules AS r
  FULL JOIN $_previous_rules AS p ON p.rule_id = r.rule_id
  LEFT JOIN $_recounts AS o ON o.rule_id = coalesce(r.rule_id, p.rule_id)
  LEFT JOIN recounted AS k ON k.rule_id = o.rule_id
)
SELECT * FROM changes
WHERE change <> 'changed' OR count <> previous_count OR support <> previous_support
  OR confidence <> previous_confidence OR lift <> previous_lift;

-- name: tally
-- How many changes there are of each kind and verdict.
SELECT change, verdict, count(*) AS rules FROM $rule_changes GROUP BY change, verdict;
