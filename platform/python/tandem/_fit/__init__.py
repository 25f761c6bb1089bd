"""Fits power coefficients to measurements. `api` loads without NumPy."""
