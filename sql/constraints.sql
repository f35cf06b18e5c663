-- --require, --exclude and --consequent: a smaller search with the same counts.
--
-- Only baskets that can hold a wanted itemset are searched. All of them have the required items, so
-- the search can leave those out, and add them to what it finds.

-- name: named
-- Each name's item: the one with that value, or else those with that label.
WITH names AS (SELECT DISTINCT text AS name, text_of(text) AS item_text FROM (SELECT unnest([$names]) AS text))
SELECT n.name, coalesce(i.item_id, labelled.item_id) AS item_id, labelled.item_text
FROM names AS n
LEFT JOIN $items AS i ON i.item_text = n.item_text
LEFT JOIN $items AS labelled ON i.item_id IS NULL AND labelled.label = n.name;

-- name: unknown
-- The names that match no item.
SELECT name AS example FROM $named WHERE item_id IS NULL ORDER BY name;

-- name: shared_label
-- The items of a name that matches several.
SELECT item_text AS example FROM $named
WHERE name = (SELECT min(name) FROM (SELECT name FROM $named GROUP BY name HAVING count(*) > 1))
ORDER BY item_text;

-- name: baskets
-- The occurrences of the baskets that can hold a wanted itemset. Such an itemset has the same count
-- among these as among all.
SELECT *
FROM $occurrences
WHERE true
  AND basket_id IN (                                                         -- if $required
    SELECT basket_id FROM $occurrences SEMI JOIN $required USING (item_id)   -- if $required
    GROUP BY basket_id                                                       -- if $required
    HAVING count(DISTINCT item_id) = (SELECT count(DISTINCT item_id) FROM $required))  -- if $required
  AND basket_id IN (SELECT basket_id FROM $occurrences SEMI JOIN $consequents USING (item_id))  -- if $consequents
ORDER BY basket_id  -- if $sliced
;

-- name: without
-- The counts of the items that are not named.
SELECT * FROM $item_counts ANTI JOIN $named USING (item_id);

-- name: required_sets
-- The required items as one itemset, in each group that has them together.
SELECT group_id, xor(max(xor(key, code)), bit_xor(code)) AS key, list_sort(list(item_id)) AS item_ids,
  max(weight) AS weight,  -- if sums_weights
  bit_xor(code) AS code, max(count) AS count
FROM $item_counts
WHERE item_id IN (SELECT item_id FROM $required)
GROUP BY group_id;

-- name: with_clashes
-- The required items, and those that may not share an itemset with one.
SELECT item_id FROM $required
UNION SELECT clash_id FROM $clashes SEMI JOIN $required USING (item_id)  -- if $clashes
;

-- name: completed
-- Found itemsets with the required items added, and those items alone.
SELECT * FROM (
  SELECT f.group_id, xor(f.key, r.code) AS key, list_sort(list_concat(f.item_ids, r.item_ids)) AS item_ids,
    f.weight,  -- if sums_weights
    f.count
  FROM $found AS f
  JOIN $required_sets AS r USING (group_id)
  UNION ALL
  SELECT group_id, key, item_ids,
    weight,  -- if sums_weights
    count
  FROM $required_sets
  WHERE $alone
)
WHERE len(item_ids) <= $max_size
  AND NOT EXISTS (                                                      -- if $clashes
    SELECT 1 FROM $clashes SEMI JOIN $required USING (item_id)              -- if $clashes
    WHERE clash_id IN (SELECT item_id FROM $required))                    -- if $clashes
;

-- name: wanted
-- The found itemsets with every required item, and with an allowed consequent.
WITH members AS (SELECT key, unnest(item_ids) AS item_id FROM $found)
SELECT *
FROM $found
WHERE true
  AND key IN (                                                                   -- if $required
    SELECT key FROM members SEMI JOIN $required USING (item_id) GROUP BY key     -- if $required
    HAVING count(*) = (SELECT count(DISTINCT item_id) FROM $required))           -- if $required
  AND key IN (SELECT key FROM members SEMI JOIN $consequents USING (item_id))    -- if $consequents
;
