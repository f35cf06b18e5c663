-- Reads: the connection.
-- Makes: the name of its default database.
SELECT current_database()
