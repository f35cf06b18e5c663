-- Reads: rules, their keys, and the itemsets and sides that have those keys.
-- Makes: the itemset, the antecedent and the consequent of every rule, each once.
WITH parts AS (
  SELECT unnest([k.key, xor(k.key, k.consequent_code), xor(g.code, k.consequent_code)]) AS key
  FROM $_rule_keys AS k
  JOIN $groups AS g USING (group_id)
  WHERE k.rule_id IN (SELECT rule_id FROM $rules)
), itemsets AS (
  SELECT group_id, key, item_ids FROM $frequent
  UNION SELECT group_id, key, item_ids FROM $counted_sides  -- if counted_sides
)
SELECT * FROM itemsets WHERE key IN (SELECT key FROM parts)
