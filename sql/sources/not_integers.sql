-- Reads: text_lines.
-- Makes: a line that is not just integers and spaces, if there is one.
SELECT line FROM $text_lines WHERE NOT regexp_full_match(line, '[0-9 ]*') LIMIT 1
