"""Recommendations from a model's rules, and how good they are."""
