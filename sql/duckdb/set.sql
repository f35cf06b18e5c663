-- Reads: nothing.
-- Makes: a changed setting.
SET $name = $value
