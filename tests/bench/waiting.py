"""The host's time for a wait that polls, beside the same wait asleep."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from rich.table import Table

import tandem
from sources import PROGRAMS

WAITS = 2000
CYCLES = 100_000
# In the order of waiting.c.
WAYS = ["asleep", "polling the timer", "polling a handler's flag"]


def microseconds_a_wait(chip, way):
    start = time.process_time()
    result = chip.run({"way": way, "waits": WAITS, "cycles": CYCLES})
    seconds = time.process_time() - start
    if result.exit_code != 0 or result.components.cpu.cycles < WAITS * CYCLES:
        raise SystemExit(f"the firmware did not wait: {result.stop}")
    return seconds / WAITS * 1e6


def measure(repeats):
    """The table, and the checks."""
    table = Table(f"us for a wait of {CYCLES:,} cycles", box=None)
    for header in WAYS:
        table.add_column(header, justify="right")
    checks = []
    with tempfile.TemporaryDirectory() as folder:
        for core in ("arm7tdmi", "rv32", "mcs51"):
            image = Path(folder, f"{core}.elf")
            command = [sys.executable, "-m", "tandem", "build", core, PROGRAMS / "waiting.c"]
            subprocess.run([*command, "-o", image], check=True, capture_output=True)
            chip = tandem.Platform(core, firmware=image, set={"limit": "100 s"})
            # In turns, so that a busy spell of the host falls on all alike.
            turns = [
                [microseconds_a_wait(chip, way) for way in range(len(WAYS))] for _ in range(repeats)
            ]
            asleep, *polling = map(min, zip(*turns, strict=True))
            table.add_row(core, *(f"{each:.1f}" for each in (asleep, *polling)))
            checks.append(
                (f"{core}: a polling wait over one asleep", max(polling) / asleep, "<=", 4)
            )
    return table, checks
