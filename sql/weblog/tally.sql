-- Reads: sorted-out requests.
-- Makes: how many lines met each fate.
SELECT coalesce(reason, 'kept') AS reason, count(*) AS row_count FROM $sorted_out GROUP BY ALL
