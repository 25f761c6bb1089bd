"""Reads the README and docs/ as a user would. docs/writing-docs.md has the conventions."""

from manual.page import PAGES, Page
from manual.reader import follow

__all__ = ["PAGES", "Page", "follow"]
