"""The power trace of one run. `trace` loads without NumPy."""
