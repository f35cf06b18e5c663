-- Reads: a database file.
-- Makes: it available under another name.
ATTACH $file AS $alias
  (READ_ONLY)   -- if read_only
  (READ_WRITE)  -- unless read_only
