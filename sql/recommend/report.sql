-- Reads: hits.
-- Makes: them, best first.
SELECT * FROM $hits ORDER BY hit_rate DESC, ranking, indirect_norm, alpha
