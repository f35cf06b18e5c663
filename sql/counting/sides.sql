-- Reads: frequent, masks, items, groups.
-- Makes: every antecedent and consequent once; with lifespans, once per window that it is needed in.
WITH members AS (
  SELECT *, len(item_ids) AS size, unnest(item_ids) AS item_id, generate_subscripts(item_ids, 1) AS place
  FROM $frequent
), sides AS (
  SELECT
    m.first, m.last, m.valid_from, m.valid_to, m.baskets,  -- if lifespan
    m.group_id, m.key AS whole, p.mask, list(m.item_id) AS item_ids, bit_xor(i.code) AS code
  FROM members AS m
  JOIN $masks AS p ON p.size = m.size AND p.place = m.place
  JOIN $items AS i ON i.item_id = m.item_id
  GROUP BY ALL
)
SELECT
  s.first, s.last, s.valid_from, s.valid_to, s.baskets,  -- if lifespan
  s.group_id, xor(g.code, s.code) AS key, list_sort(any_value(s.item_ids)) AS item_ids
FROM sides AS s
JOIN $groups AS g USING (group_id)
GROUP BY ALL
