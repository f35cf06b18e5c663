-- Reads: the connection.
-- Makes: its default database, the id of its current transaction, and its resources.
SELECT
  current_database() AS catalog,
  txid_current() AS "transaction",
  current_setting('lock_configuration') AS "locked",
  current_setting('threads') AS threads,
  current_setting('memory_limit') AS memory_limit
