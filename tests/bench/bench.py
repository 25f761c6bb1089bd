"""Tandem's speed and memory beside Unicorn, QEMU and ucsim. Exits 1 if a target is missed."""

import operator
import statistics
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from rich.console import Console
from rich.table import Table

import coprocessors
import dsp
import faults
import leakage
import mcs51
import power
import profiling
import scaling
import simulators
import start_up
import sweeps
import tandem
import two_cores
import waiting
from sources import ROUNDS, compile_program
from targets import TARGETS

REPEATS = 3


def compare(name, target, folder):
    """Tandem's instruction count, and the best seconds of Tandem, Unicorn and QEMU."""
    image = compile_program(name, ROUNDS[name], target, folder)
    idle = compile_program(name, 0, target, folder)
    # In turns, so that a busy spell of the host falls on all alike.
    turns = [
        (
            simulators.on_tandem(target, image),
            simulators.on_unicorn(target, image, ROUNDS[name]),
            simulators.on_qemu(target, image),
        )
        for _ in range(REPEATS)
    ]
    if len({timed.checksum for turn in turns for timed in turn}) != 1:
        raise SystemExit(f"the simulators disagree on {name}: {turns[0]}")
    ours, unicorn, qemu = (min(t.seconds for t in runs) for runs in zip(*turns, strict=True))
    qemu_start_up = min(simulators.on_qemu(target, idle).seconds for _ in range(REPEATS))
    return turns[0][0].instructions, ours, unicorn, qemu - qemu_start_up


def speed_table():
    """The table, and the checks."""
    table = Table("program", "set", box=None)
    for header in ("Tandem MIPS", "Unicorn MIPS", "QEMU MIPS", "x Unicorn", "x QEMU"):
        table.add_column(header, justify="right")
    checks = []
    with tempfile.TemporaryDirectory() as folder:
        for state, target in TARGETS.items():
            ratios = []
            for name in ROUNDS:
                instructions, *seconds = compare(name, target, Path(folder))
                ratios.append([peer / seconds[0] for peer in seconds[1:]])
                speeds = (f"{instructions / each / 1e6:,.0f}" for each in seconds)
                table.add_row(name, state, *speeds, *(f"{ratio:.2f}" for ratio in ratios[-1]))
            both = [statistics.geometric_mean(column) for column in zip(*ratios, strict=True)]
            table.add_row("geometric mean", state, "", "", "", *(f"{mean:.2f}" for mean in both))
            checks += [
                (f"{state} against Unicorn", both[0], ">=", 1.5),
                (f"{state} against QEMU", both[1], ">=", 1),
                (f"{state}, the slowest, against QEMU", min(each[1] for each in ratios), ">=", 0.5),
            ]
    return table, checks


def signature_speed():
    """Simulated time over CPU time, for the first run of a new platform."""
    chip = tandem.Platform("parallel-ecdsa")
    start = time.process_time()
    result = chip.run()
    return result.time_s / (time.process_time() - start)


def core_checks():
    real_time = max(signature_speed() for _ in range(REPEATS))
    table, checks = speed_table()
    mcs51_table, against_ucsim = mcs51.speed_table(REPEATS)
    Console(width=120).print(table, "", mcs51_table, "")
    return [
        *checks,
        ("the 8051 against ucsim", against_ucsim, ">=", 100),
        ("one signature against the real chip", real_time, ">=", 10),
    ]


def checks_of(part):
    table, checks = part.measure(REPEATS)
    Console(width=120).print(table, "")
    return checks


PARTS = {
    "cores": core_checks,
    "coprocessors": partial(checks_of, coprocessors),
    "dsp": partial(checks_of, dsp),
    "faults": partial(checks_of, faults),
    "leakage": partial(checks_of, leakage),
    "power": partial(checks_of, power),
    "profile": partial(checks_of, profiling),
    "scaling": partial(checks_of, scaling),
    "start-up": partial(checks_of, start_up),
    "sweeps": partial(checks_of, sweeps),
    "two-cores": partial(checks_of, two_cores),
    "waiting": partial(checks_of, waiting),
}


def main():
    wanted = sys.argv[1:] or PARTS
    if not set(wanted) <= set(PARTS):
        raise SystemExit(f"usage: ./dev bench [{' | '.join(PARTS)}]")
    checks = [check for name, part in PARTS.items() if name in wanted for check in part()]
    missed = False
    for label, measured, relation, target in checks:
        met = {">=": operator.ge, "<=": operator.le, "<": operator.lt}[relation](measured, target)
        print(f"{'met' if met else 'MISSED':6} {label}: {measured:.2f}, target {relation} {target}")
        missed |= not met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
