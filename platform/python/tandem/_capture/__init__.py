"""Makes power traces, for a capture or an assessment."""
