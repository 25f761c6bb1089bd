"""Firmware that keeps the DSP unit busy, beside plain code on the same core."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from rich.table import Table

import tandem
from sources import PROGRAMS, ROUNDS, compile_program
from targets import TARGETS

UNIT = '{"type": "dsp.mac2424", "base": "0x4002_0000", "owner": "cpu"}'
SAMPLES = 500_000


def run(chip, inputs=None, runs=1):
    """Simulated cycles in a second of CPU time, and the last result."""
    start = time.process_time()
    for _ in range(runs):
        result = chip.run(inputs)
    seconds = time.process_time() - start
    if result.exit_code != 0:
        raise SystemExit(f"the firmware failed: {result.stop}, {result.console}")
    return runs * result.components.cpu.cycles / seconds, result


def workloads(target, folder):
    """By name: a platform, its inputs, and how many runs take long enough to time."""
    config, image = folder / "dsp.json", folder / f"filter-{target.config}.elf"
    config.write_text(f'{{"extends": "{target.config}", "components": {{"dsp": {UNIT}}}}}')
    command = [sys.executable, "-m", "tandem", "build", config, PROGRAMS / "dsp_filter.c"]
    subprocess.run([*command, "-o", image], check=True)
    chip = tandem.Platform(config, firmware=image)
    found = {
        "filter, from the host": (chip, {"samples": SAMPLES, "way": 0}, 1),
        "filter, stored, by samples": (chip, {"samples": SAMPLES, "way": 1}, 1),
        "filter, stored, by blocks": (chip, {"samples": SAMPLES, "way": 2}, 1),
    }
    if target.config == "rv32":
        curve = tandem.Platform("mac2424-oef")
        found["k*G, from the host"] = (curve, {"issue": "port", "reduction": "division"}, 30)
        found["k*G, stored"] = (curve, {}, 30)
    return found


def measure(repeats):
    """The table, and the checks."""
    table = Table("firmware", "core", box=None)
    for header in ("unit busy", "Mcycles/s", "of interpreted", "of translated"):
        table.add_column(header, justify="right")
    checks = []
    with tempfile.TemporaryDirectory() as name:
        for core in ("ARM", "RV32"):
            target, folder = TARGETS[core], Path(name)
            images = (compile_program(each, n // 4, target, folder) for each, n in ROUNDS.items())
            plain = [
                tandem.Platform(target.config, firmware=image, set={"engine": engine})
                for image in images
                for engine in ("interpreter", "auto")
            ]
            busy = workloads(target, folder)
            cases = [*((chip,) for chip in plain), *busy.values()]
            # In turns, so that a busy spell of the host falls on all alike.
            turns = [[run(*case) for case in cases] for _ in range(repeats)]
            best = [max(column, key=lambda each: each[0]) for column in zip(*turns, strict=True)]
            baseline, translated = (
                statistics.geometric_mean(speed for speed, _ in best[first : len(plain) : 2])
                for first in (0, 1)
            )
            table.add_row("plain code, interpreted", core, "", f"{baseline / 1e6:.0f}")
            table.add_row("plain code, translated", core, "", f"{translated / 1e6:.0f}")
            for label, (speed, result) in zip(busy, best[len(plain) :], strict=True):
                share = result.components.dsp.busy_cycles / result.components.cpu.cycles
                ratio = speed / baseline
                table.add_row(
                    label,
                    core,
                    f"{share:.0%}",
                    f"{speed / 1e6:.0f}",
                    f"{ratio:.2f}",
                    f"{speed / translated:.2f}",
                )
                checks.append((f"{core}, {label}, against interpreted code", ratio, ">=", 0.334))
    return table, checks
