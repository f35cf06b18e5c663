"""FP-Growth, for dense data. Importing this package imports Numba, so only that path does."""
