-- Reads: level 2, the limits of its pairs.
-- Makes: the pairs that reach their own limit. The others can only extend these.
SELECT n.*
FROM $level AS n
JOIN $limits AS l USING (class_id)
WHERE n.count >= l.min_count
