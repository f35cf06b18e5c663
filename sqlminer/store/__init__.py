"""A model in a database: counts in tables whose names start with _, everything else in views."""
