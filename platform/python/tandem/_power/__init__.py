"""Power traces. Only `trace` and `brown_out` may be imported at start-up: the others need NumPy."""
