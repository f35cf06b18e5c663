-- Reads: rules.
-- Makes: those of most leverage.
SELECT * FROM $rules ORDER BY leverage DESC, rule_id LIMIT $most
