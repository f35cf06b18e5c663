-- Reads: a user agent.
-- Makes: whether it matches a pattern.
SELECT regexp_matches(agent, $pattern)
