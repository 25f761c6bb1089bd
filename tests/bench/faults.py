"""What a run of a fault campaign costs beside a plain one. Times are the wall clock's."""

import time

from rich.table import Table

import tandem

FAULTS = {"aes": 20_000, "parallel-ecdsa": 500, "rsa": 100}
TARGETS = {"rsa": {"targets": "pk.sum", "bit_range": range(512)}}
PLAIN_RUNS = 200
STUCK_RUNS = 10


def _clean(chip):
    start = time.perf_counter()
    for _ in range(PLAIN_RUNS):
        chip.run()
    return (time.perf_counter() - start) / PLAIN_RUNS


def _from_reset(chip, found):
    """The campaign's faults, each in a plain run with the campaign's bound."""
    hertz = found.clean.cycles / chip.run().time_s
    bound = (4 * found.clean.cycles + 10_000) / hertz
    start = time.perf_counter()
    for row in found.rows:
        chip.reset()
        chip.inject(cycle=row.cycle, target=row.target, kind=row.kind, bits=row.bits)
        chip.run_until(bound)
    return (time.perf_counter() - start) / len(found.rows)


def measure(repeats):
    """The table, and the checks."""
    table = Table("config", "faults", box=None)
    for header in ("us a run", "x a run without faults", "x the same run from reset"):
        table.add_column(header, justify="right")
    checks = []
    for config, count in FAULTS.items():
        chip = tandem.Platform(config)
        clean = min(_clean(chip) for _ in range(repeats))
        for kind, faults in (("flip", count), ("skip", count), ("stuck_at_1", STUCK_RUNS)):
            where = {} if kind == "skip" else TARGETS.get(config, {})
            turns = [
                tandem.inject_faults(chip, faults, kinds=kind, jobs=1, **where)
                for _ in range(repeats)
            ]
            each = min(found.host.seconds for found in turns) / faults
            ratios = each / clean, each / _from_reset(chip, turns[0])
            table.add_row(config, kind, f"{each * 1e6:,.0f}", *(f"{x:,.2f}" for x in ratios))
            checks += [
                (f"a {kind} in {config} against a run without faults", ratios[0], "<=", 2),
                (f"a {kind} in {config} against the same run from reset", ratios[1], "<=", 2),
            ]
    return table, checks
