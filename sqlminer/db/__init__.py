"""Runs the files in sql/. No other package executes SQL or imports sqlglot."""
