-- Reads: found itemsets; the required items and the allowed consequents.
-- Makes: those with every required item, and with an allowed consequent.
WITH members AS (SELECT key, unnest(item_ids) AS item_id FROM $found)
SELECT *
FROM $found
WHERE true
  AND key IN (                                                                   -- if required
    SELECT key FROM members SEMI JOIN $required USING (item_id) GROUP BY key     -- if required
    HAVING count(*) = (SELECT count(DISTINCT item_id) FROM $required))           -- if required
  AND key IN (SELECT key FROM members SEMI JOIN $consequents USING (item_id))    -- if consequents
