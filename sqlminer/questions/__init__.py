"""What a model is asked about other baskets: its rules there, suggestions, and how good those are."""
