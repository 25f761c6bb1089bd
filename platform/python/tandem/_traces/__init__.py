"""Sets of traces, and the files that hold them."""
