-- The views that judge pairs: by basket size and month, by customers' habits, and for recommending.

-- name: told_apart(items)
-- The items, with the item itself after a label that others share.
SELECT item_id, item,
  CASE WHEN count(*) OVER (PARTITION BY md5(label)) > 1 THEN label || ' (' || CAST(item AS VARCHAR) || ')'
    ELSE label
  END AS label
FROM $items;

-- name: findings
-- A pair is sound if a Poisson count with the expected mean is unlikely to be so high, even among
-- all the pairs that could have been tested. One customer's habit is one piece of evidence. It is shown once, by its more confident rule. Its score is its excess,
-- divided by its places in both its items' lists, so that no bestseller or family fills the top.
-- Rounding keeps floating point from deciding a tie.
WITH named AS (
  SELECT * FROM told_apart($_items)
), tested AS (
  SELECT e.*, f.items * (f.items - 1) / 2 AS pairs FROM $_expected AS e JOIN $_floors AS f USING (group_id)
), sound AS (
  SELECT e.group_id, r.rule_id, r.count, r.antecedent_count, r.confidence, e.expected,
    r.antecedent_value, r.consequent_value,  -- if valued
    r.customers,  -- if has_customers
    r.count - e.expected AS excess, a.item_id, a.item, a.label AS item_label,
    b.item_id AS partner_id, b.item AS partner, b.label AS partner_label
  FROM $rules AS r
  JOIN tested AS e ON e.key = key_in(r.rule_id)
  JOIN named AS a ON same_item(a.item, r.antecedent_items[1])
  JOIN named AS b ON same_item(b.item, r.consequent_items[1])
  JOIN $_catalog AS ca ON ca.item_id = a.item_id                                                 -- if $across
  JOIN $_catalog AS cb ON cb.item_id = b.item_id AND encode(cb."across") <> encode(ca."across")  -- if $across
  WHERE r.size = 2 AND r.count > e.expected
    AND (deviance(r.count, e.expected) - (r.count - e.expected))
      * r.customers / r.count  -- if has_customers
      >= ln(e.pairs / $significance)
  QUALIFY row_number() OVER (PARTITION BY e.key ORDER BY r.confidence DESC, a.item_id) = 1
), places AS (
  SELECT *, row_number() OVER (
    PARTITION BY group_id, either_id ORDER BY round(excess, 9) DESC, item_id, partner_id
  ) AS place
  FROM (SELECT *, unnest([item_id, partner_id]) AS either_id FROM sound)
), scored AS (
  SELECT *, excess / (min(place) OVER (PARTITION BY rule_id) * max(place) OVER (PARTITION BY rule_id)) AS score
  FROM places
)
SELECT
  g.group_id AS group_id, $by,  -- if grouped
  CAST(row_number() OVER (PARTITION BY group_id ORDER BY round(score, 9) DESC, item_id, partner_id) AS BIGINT) AS rank,
  rule_id AS rule_id,
  item AS item,
  partner AS partner,
  item_label AS item_label,
  partner_label AS partner_label,
  count AS count,
  expected AS expected,
  count / expected AS adjusted_lift,
  confidence AS confidence,
  score AS score,
  antecedent_count - count AS missed_baskets,
  antecedent_value + consequent_value AS pair_value,                       -- if valued
  (antecedent_count - count) * consequent_value / count AS value_at_stake,  -- if valued
  customers AS customers,  -- if has_customers
FROM scored
JOIN $_group_names AS g USING (group_id)  -- if grouped
WHERE either_id = item_id;

-- name: next_rules
-- A row per item and item that its buyers come back for.
SELECT
  g.group_id AS group_id, $by,  -- if grouped
  a.item AS item,
  b.item AS partner,
  a.label AS item_label,
  b.label AS partner_label,
  n.count AS count,
  n.occasions AS occasions,
  n.count / n.occasions AS confidence,
  n.expected AS expected,
  n.count / n.expected AS adjusted_lift
FROM $_next_counts AS n
JOIN told_apart($_items) AS a ON a.item_id = n.item_id
JOIN told_apart($_items) AS b ON b.item_id = n.partner_id
JOIN $_group_names AS g ON g.group_id = n.group_id  -- if grouped
WHERE n.count / n.occasions >= $min_confidence;

-- name: partners
-- A row per item and partner. An item's score for a basket is the sum of its weights.
SELECT
  g.group_id AS group_id, $by,  -- if grouped
  a.item AS item,
  b.item AS partner,
  a.label AS item_label,
  b.label AS partner_label,
  p.weight AS weight
FROM $_partners AS p
JOIN $_items AS a ON a.item_id = p.item_id
JOIN $_items AS b ON b.item_id = p.partner_id
JOIN $_group_names AS g ON g.group_id = p.group_id  -- if grouped
;
