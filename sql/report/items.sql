-- Reads: the chosen rules, the stored items and their counts.
-- Makes: the items that they mention.
SELECT i.item_id AS id, i.label, CAST(sum(c.count) AS BIGINT) AS count,
  CAST(min(c.valid_from) AS VARCHAR) AS "from", CAST(max(c.valid_to) AS VARCHAR) AS "to",  -- if lifespan
FROM $_items AS i
JOIN $_item_counts AS c USING (item_id)
WHERE i.item IN (SELECT unnest(list_concat(antecedent_items, consequent_items)) FROM $rules)
GROUP BY i.item_id, i.label
ORDER BY i.label, i.item_id
