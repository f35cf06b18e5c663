-- Reads: the tally of a log's lines, lines.
-- Makes: the lines that are not mined, by reason.
SELECT reason, row_count FROM $tally WHERE reason <> 'kept'
UNION ALL
SELECT 'left out by --where', sum(row_count) - (SELECT count(*) FROM $lines)
FROM $tally
WHERE reason = 'kept'
