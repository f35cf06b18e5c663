"""What a model holds: a module for each analysis."""
