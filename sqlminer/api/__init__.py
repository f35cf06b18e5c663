"""What Python callers, the command line and CREATE MODEL call. It opens and closes the databases."""
