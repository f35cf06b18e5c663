-- Reads: occurrences; the required items and the allowed consequents.
-- Makes: the occurrences of the baskets that can hold a wanted itemset. Such an itemset has the
--   same count among these as among all.
SELECT *
FROM $occurrences
WHERE true
  AND basket_id IN (                                                         -- if required
    SELECT basket_id FROM $occurrences SEMI JOIN $required USING (item_id)   -- if required
    GROUP BY basket_id                                                       -- if required
    HAVING count(DISTINCT item_id) = (SELECT count(DISTINCT item_id) FROM $required))  -- if required
  AND basket_id IN (SELECT basket_id FROM $occurrences SEMI JOIN $consequents USING (item_id))  -- if consequents
ORDER BY basket_id  -- if sliced
