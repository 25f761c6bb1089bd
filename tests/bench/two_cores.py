"""Two cores with their own memories and no interrupt between them, beside one."""

import statistics
import tempfile
import time
from pathlib import Path

from rich.table import Table

import tandem
from sources import ROUNDS, compile_program
from targets import ARM

SECOND_CORE = {
    "ram.owner": "cpu",
    "cpu2": {"type": "cpu.arm7tdmi"},
    "ram2": {"type": "memory.ram", "base": 0, "size": "16 MiB", "owner": "cpu2"},
    "intc2": {"type": "peripheral.intc", "base": 0x4000_2000, "owner": "cpu2"},
    "intc.owner": "cpu",
}


def instructions_a_second(image, count):
    """Of all cores together, on a new platform, so decoding is timed too."""
    more = SECOND_CORE | {"cpu2.firmware": image} if count == 2 else {}
    chip = tandem.Platform(ARM.config, firmware=image, set={"limit": "1000 s", **more})
    start = time.process_time()
    result = chip.run()
    seconds = time.process_time() - start
    counts = [result.components[name].instructions for name in ["cpu", "cpu2"][:count]]
    if result.exit_code != 0 or min(counts) < 0.99 * max(counts):
        raise SystemExit(f"a core did not finish: {result.stop}, {counts}")
    return sum(counts) / seconds


def measure(repeats):
    """The table, and the checks."""
    table = Table("program", box=None)
    for header in ("one core MIPS", "two cores MIPS", "ratio"):
        table.add_column(header, justify="right")
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        for name, rounds in ROUNDS.items():
            image = compile_program(name, rounds, ARM, Path(folder))
            # In turns, so that a busy spell of the host falls on both alike.
            turns = [[instructions_a_second(image, n) for n in (1, 2)] for _ in range(repeats)]
            one, two = map(max, zip(*turns, strict=True))
            ratios.append(two / one)
            table.add_row(name, f"{one / 1e6:,.0f}", f"{two / 1e6:,.0f}", f"{two / one:.2f}")
    mean = statistics.geometric_mean(ratios)
    return table, [("two cores' instructions a second over one's", mean, ">=", 0.8)]
