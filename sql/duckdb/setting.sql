-- Reads: DuckDB's settings.
-- Makes: one setting's value.
SELECT current_setting($name)
