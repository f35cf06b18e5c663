-- Reads: examples of a problem.
-- Makes: an error, if there are any. It aborts the script's transaction.
SELECT error(replace($problem, '{examples}', string_agg(CAST(example AS VARCHAR), ', '))) AS failed
FROM $examples
HAVING count(*) > 0
