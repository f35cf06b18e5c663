-- Reads: rules.
-- Makes: the short ones of most leverage, for a first look at a very large model.
SELECT * FROM $rules WHERE size <= 3 ORDER BY leverage DESC, rule_id LIMIT $most
