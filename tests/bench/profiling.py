"""How much longer a run takes with a profile."""

import statistics
import tempfile
import time
from pathlib import Path

from rich.table import Table

import tandem
from sources import ROUNDS, compile_program
from targets import TARGETS


def _run(target, image, profile):
    """The whole program on a new platform: its CPU seconds and its result."""
    chip = tandem.Platform(
        target.config, firmware=image, set={"limit": "1000 s", "profile": profile}
    )
    start = time.process_time()
    result = chip.run()
    return time.process_time() - start, result.to_dict()


def _compare(target, image, repeats):
    """The instructions for each call, and the best seconds without and with a profile."""
    turns = [(_run(target, image, False), _run(target, image, True)) for _ in range(repeats)]
    (_, plain), (_, profiled) = turns[0]
    functions, cpu = profiled["profile"].values(), plain["components"]["cpu"]
    counted = sum(function["own_cycles"] for function in functions)
    if (profiled["console"], counted) != (plain["console"], cpu["cycles"]):
        raise SystemExit(f"the profile of {image.name} disagrees with a plain run")
    best = (min(seconds for seconds, _ in runs) for runs in zip(*turns, strict=True))
    return cpu["instructions"] / sum(function["calls"] for function in functions), *best


def measure(repeats):
    """The table, and the checks."""
    table = Table("program", "set", box=None)
    for header in ("instructions a call", "plain ms", "profiled ms", "times as long"):
        table.add_column(header, justify="right")
    checks = []
    with tempfile.TemporaryDirectory() as folder:
        for state, target in TARGETS.items():
            ratios = []
            for name, rounds in ROUNDS.items():
                image = compile_program(name, rounds, target, Path(folder))
                spacing, plain, profiled = _compare(target, image, repeats)
                ratios.append(profiled / plain)
                figures = (f"{each:,.0f}" for each in (spacing, plain * 1e3, profiled * 1e3))
                table.add_row(name, state, *figures, f"{ratios[-1]:.2f}")
            mean = statistics.geometric_mean(ratios)
            table.add_row("geometric mean", state, "", "", "", f"{mean:.2f}")
            checks.append((f"{state} with a profile against without", mean, "<=", 1.5))
    return table, checks
