"""Campaigns of runs with one injected fault each."""
