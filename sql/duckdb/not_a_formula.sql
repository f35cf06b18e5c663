-- Reads: a text column.
-- Makes: it with an apostrophe before anything that a spreadsheet would run as a formula.
SELECT regexp_replace(CAST($column AS VARCHAR), '^(\s*[-=+@]|[\t\r])', '''\1')
