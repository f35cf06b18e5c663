-- Reads: the stored run.
-- Makes: its options changed.
UPDATE $_run SET options = $options
