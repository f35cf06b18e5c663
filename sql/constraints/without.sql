-- Reads: itemsets, and the nth required item.
-- Makes: them, and each again without that item.
WITH dropped AS (
  SELECT item_id, code FROM $items SEMI JOIN $required USING (item_id)
  QUALIFY row_number() OVER (ORDER BY item_id) = $nth
)
SELECT group_id, key, item_ids FROM $family
UNION ALL
SELECT f.group_id, xor(f.key, d.code), list_filter(f.item_ids, lambda id: id <> d.item_id)
FROM $family AS f
CROSS JOIN dropped AS d
WHERE len(f.item_ids) > 1
