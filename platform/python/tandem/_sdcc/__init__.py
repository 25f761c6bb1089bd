"""Builds firmware for the 8051, with SDCC."""

from tandem._sdcc.builder import build

__all__ = ["build"]
