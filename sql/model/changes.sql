-- Reads: rule_changes.
-- Makes: how many there are of each kind.
SELECT change, count(*) AS rules FROM $rule_changes GROUP BY change
