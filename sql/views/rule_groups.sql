-- Reads: the stored shared rules, bitmaps and groups.
-- Makes: the counts of every rule in every group, zeros included. They are counted when asked for:
--   stored, they would be a row per rule and group, most of which nobody reads.
WITH blocks AS (
  SELECT r.key, r.consequent_code, r.antecedent, r.consequent, w.group_id, w.block,
    if(count_if(r.is_antecedent) = max(r.antecedent_size),
      bit_and(if(r.is_antecedent, w.word, -1)), 0) AS antecedent_word,
    if(count_if(NOT r.is_antecedent) = max(r.consequent_size),
      bit_and(if(r.is_antecedent, -1, w.word)), 0) AS consequent_word
  FROM $_shared_rules AS r
  JOIN $_item_words AS w ON w.item_id = r.item_id
  GROUP BY ALL
), counts AS (
  SELECT key, consequent_code, antecedent, consequent, group_id,
    CAST(sum(bit_count(antecedent_word & consequent_word)) AS BIGINT) AS count,
    CAST(sum(bit_count(antecedent_word)) AS BIGINT) AS antecedent_count,
    CAST(sum(bit_count(consequent_word)) AS BIGINT) AS consequent_count
  FROM blocks
  GROUP BY ALL
)
SELECT
  $by,
  'r' || hex(xor(key, code)) || '-' || hex(consequent_code) AS rule_id,
  antecedent AS antecedent,
  consequent AS consequent,
  $rates
FROM counts
JOIN $_groups USING (group_id)
JOIN $_group_names AS g USING (group_id)
