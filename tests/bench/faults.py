"""What a run of a fault campaign costs beside a plain one. Times are the wall clock's."""

import time

from rich.table import Table

import tandem

# How many faults, and how many plain runs.
CONFIGS = {"aes": (20_000, 2000), "parallel-ecdsa": (1000, 200)}


def _plain(config, runs):
    chip = tandem.Platform(config)
    chip.run()
    start = time.perf_counter()
    for _ in range(runs):
        chip.run()
    return (time.perf_counter() - start) / runs


def _faulty(config, faults, kind):
    start = time.perf_counter()
    tandem.inject_faults(config, faults, kinds=kind, jobs=1)
    return (time.perf_counter() - start) / faults


def measure(repeats):
    """The table, and the checks."""
    table = Table("config", "faults", box=None)
    for header in ("us a run", "x a plain run"):
        table.add_column(header, justify="right")
    checks = []
    for config, (faults, runs) in CONFIGS.items():
        plain = min(_plain(config, runs) for _ in range(repeats))
        table.add_row(config, "none", f"{plain * 1e6:,.0f}", "")
        for kind in ("flip", "skip", "stuck_at_1"):
            is_stuck = kind.startswith("stuck")
            count = faults // 100 if is_stuck else faults
            faulty = min(_faulty(config, count, kind) for _ in range(repeats))
            table.add_row(config, kind, f"{faulty * 1e6:,.0f}", f"{faulty / plain:.2f}")
            if not is_stuck:
                checks.append((f"a {kind} in {config} against a plain run", faulty / plain, "<=", 2))
    return table, checks
