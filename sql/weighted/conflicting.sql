-- Reads: listed numbers.
-- Makes: examples of items that have two.
SELECT item_text || ': ' || min(number) || ' and ' || max(number) AS example
FROM $numbers
GROUP BY item_text
HAVING count(*) > 1
ORDER BY item_text
LIMIT 3
