-- Reads: nothing.
-- Makes: an attached database unavailable again.
DETACH $alias
