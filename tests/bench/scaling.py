"""A whole command's time and peak memory, at ten times the config, the image and the run."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from rich.table import Table

from simulators import measured
from start_up import peak_mebibytes

TANDEM = [sys.executable, "-P", "-m", "tandem"]
PROGRAM = """
#include <stdio.h>
volatile unsigned rounds, lines, sum;
unsigned char table[1 << 17];
__attribute__((noipa)) void step(unsigned n) { sum = sum * 31 + n; }
int main(void) {
  for (unsigned n = 0; n < rounds; ++n) step(n);
  for (unsigned n = 0; n < lines; ++n) puts("a line of forty characters on a console");
}
"""


def _config(folder, scale):
    ram = {"type": "memory.ram", "size": "1 MiB"}
    more = {f"m{n}": {**ram, "base": 0x5000_0000 + (n << 20)} for n in range(24 * scale)}
    config = {"extends": "arm7tdmi", "components": more, "inputs": {"table": [7] * 10_000 * scale}}
    path = folder / f"{scale}.json"
    path.write_text(json.dumps(config))
    return [path, "--firmware", folder / "a.elf"]


def _image(folder, scale):
    binary, image = folder / "a.bin", folder / f"{scale}.hex"
    binary.write_bytes(bytes.fromhex("feffffea") * (scale << 18))  # Each word jumps to itself.
    subprocess.run(["arm-none-eabi-objcopy", "-Ibinary", "-Oihex", binary, image], check=True)
    return ["arm7tdmi", "--firmware", image]


def _run(variable, count, *options):
    def arguments(folder, scale):
        settings = [f"--set=inputs.{variable}={count * scale}", "--set=limit=1000s"]
        return ["arm7tdmi", "--firmware", folder / "a.elf", *settings, *options]

    return arguments


CASES = {
    "config": _config,
    "image": _image,
    "run": _run("rounds", 5_000_000),
    "run with energy": _run("rounds", 500_000, "--energy"),
    "run with the profile": _run("rounds", 2_000_000, "--profile"),
    "console output": _run("lines", 20_000),
}


def _cost(arguments, repeats):
    command = [*TANDEM, "run", *map(str, arguments), "--json=-"]
    usages = [measured(command)[1] for _ in range(repeats)]
    return min(each.ru_utime + each.ru_stime for each in usages), peak_mebibytes(command)


def measure(repeats):
    """The table, and the checks."""
    table = Table("ten times the", box=None)
    for header in ("CPU ms", "then", "ratio", "MiB", "then", "ratio"):
        table.add_column(header, justify="right")
    checks = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "a.c").write_text(PROGRAM)
        keep_table = ["--", "-Wl,--undefined=table"]
        measured([*TANDEM, "build", "arm7tdmi", f"{name}/a.c", "-o", f"{name}/a.elf", *keep_table])
        for case, arguments in CASES.items():
            costs = [_cost(arguments(folder, scale), repeats) for scale in (1, 10)]
            cells = []
            for what, unit, usual, large in zip(("time", "memory"), (1e3, 1), *costs, strict=True):
                cells += [f"{usual * unit:,.0f}", f"{large * unit:,.0f}", f"{large / usual:.1f}"]
                checks.append((f"{what} at ten times the {case}", large / usual, "<=", 10))
            table.add_row(case, *cells)
    return table, checks
