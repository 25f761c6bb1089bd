"""Fuzzers for each parser, and for the cores. `./dev fuzz` runs them under the sanitizers."""
