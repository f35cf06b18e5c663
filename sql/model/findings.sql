-- Findings: the pairs that meet more often than basket size, and the month, explain.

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
  group_id,
  CAST(row_number() OVER (PARTITION BY group_id ORDER BY round(score, 9) DESC, item_id, partner_id) AS BIGINT) AS rank,
  rule_id, item, partner, item_label, partner_label, count, expected,
  count / expected AS adjusted_lift,
  confidence, score,
  antecedent_count - count AS missed_baskets,
  antecedent_value + consequent_value AS pair_value,                       -- if valued
  (antecedent_count - count) * consequent_value / count AS value_at_stake,  -- if valued
  customers,  -- if has_customers
FROM scored
WHERE either_id = item_id;
