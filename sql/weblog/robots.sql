-- Reads: a log's fields.
-- Makes: the user agents that are robots. Each distinct agent is matched once.
SELECT agent FROM (SELECT DISTINCT agent FROM $fields) WHERE list_bool_or([$matches])
