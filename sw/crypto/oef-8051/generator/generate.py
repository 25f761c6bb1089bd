"""Writes the 8051 assembly that is too regular to write by hand: generate.py FOLDER."""

import argparse
from pathlib import Path

import binary_fields
import gf239
import stored_points
from assembly import module

MODULES = {
    "gf239_unrolled": gf239.code,
    "stored_points": stored_points.code,
    "binary_fields_unrolled": binary_fields.code,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    for name, code in MODULES.items():
        (folder / f"{name}.s").write_text(module(name, code()), "utf-8")
