-- Reads: the connection.
-- Makes: its default database and the id of the current transaction.
SELECT current_database() AS catalog, txid_current() AS "transaction"
