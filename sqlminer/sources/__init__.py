"""Whatever the user has, as one table of lines: (basket, item, ...)."""
