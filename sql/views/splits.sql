-- Reads: the stored itemsets, items and masks.
-- Makes: a row per itemset and choice of consequent, given by the XOR of its items' codes.
--   Text is made before the rows multiply: per itemset and per item, not per rule.
WITH members AS (
  SELECT group_id, key, size, count, prefix,
    valid_from, valid_to, baskets,           -- if lifespan
    weighted_support,                        -- if weighted
    generate_subscripts(items, 1) AS place,  -- if wide_consequents
    unnest(items) AS item
  FROM (SELECT *, 'r' || hex(key) || '-' AS prefix FROM $_itemsets WHERE size > 1)
), splits AS (
  SELECT m.group_id, m.key, m.size, m.count, m.prefix,
    m.valid_from, m.valid_to, m.baskets,                                        -- if lifespan
    m.weighted_support,                                                         -- if weighted
    v.itemset_value, v.basket_value,                                            -- if valued
    v.value AS consequent_value,                                                -- if valued unless wide_consequents
    sum(v.value) AS consequent_value,                                           -- if valued if wide_consequents
    i.item, i.label, i.code AS consequent_code, i.suffix                        -- unless wide_consequents
    p.mask, bit_xor(i.code) AS consequent_code, hex(bit_xor(i.code)) AS suffix  -- if wide_consequents
  FROM members AS m
  JOIN (SELECT *, hex(code) AS suffix FROM $_items) AS i ON i.item = m.item
    AND i.may_follow                                                 -- if consequents
  JOIN $_values AS v ON v.key = m.key AND v.item_id = i.item_id      -- if valued
  JOIN $_masks AS p ON p.size = m.size AND p.place = m.place  -- if wide_consequents
  GROUP BY ALL                                                -- if wide_consequents
  HAVING count(*) = bit_count(p.mask)                         -- if wide_consequents
)
SELECT *, prefix || suffix AS rule_id FROM splits
