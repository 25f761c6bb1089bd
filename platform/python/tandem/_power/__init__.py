"""Power traces, and fits to measured ones. `trace`, `fit` and `brown_out` load without NumPy."""
