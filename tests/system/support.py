"""Constants and helpers that the tests share."""

import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import tandem

ROOT = Path(__file__).parents[2]
FIRMWARE = Path(__file__).parent / "firmware"
BUNDLED = Path(tandem.__file__).parent / "configs"
WITH_FIRMWARE = sorted(
    {path.stem for path in BUNDLED.glob("*.json")} - {"arm7tdmi", "rv32", "mcs51"}
)
COMMAND = [sys.executable, "-m", "tandem"]
QUANTA = ["100 ns", "300 ns", "1 us", "7.7 us", "100 us", "1 ms", "10 ms"]

# Compiler flags for each of the core's instruction sets.
INSTRUCTION_SETS = {"arm": "-marm", "thumb": "-mthumb"}


class Ended(NamedTuple):
    """What a command left behind."""

    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def assert_refused(self, *parts):
        """Exit status 2, and only a message, which has all of `parts`."""
        assert self.status == 2, self.err
        assert self.out == ""
        assert "Traceback" not in self.err
        for part in parts:
            assert str(part) in self.err


def run_process(*arguments, **options):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, check=False, **options
    )
    return Ended(done.returncode, done.stdout, done.stderr)


def bare_chip(firmware, **settings):
    return tandem.Platform("arm7tdmi", firmware=firmware, set=settings)


def without(result, *fields):
    return {name: value for name, value in result.items() if name not in fields}


def numbers(result):
    """The outputs, whose 0x strings become integers."""

    def read(value):
        return [read(each) for each in value] if isinstance(value, list) else int(value, 16)

    return {name: read(value) for name, value in result["outputs"].items()}


def symbols(firmware):
    """Addresses by name, according to binutils."""
    listing = subprocess.check_output(["arm-none-eabi-nm", "--defined-only", firmware], text=True)
    return {name: int(address, 16) for address, _, name in map(str.split, listing.splitlines())}


def signature(chip, **inputs):
    result = chip.run(inputs)
    assert (result.stop, result.exit_code) == ("exit", 0), result.console
    outputs = numbers(result)
    return outputs["r"], outputs["s"]


def figures(result):
    """All that two runs of one chip must share, however each was simulated."""
    return without(result, "host", "config")
