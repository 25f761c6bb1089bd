"""What a run of a fault campaign costs beside a plain one. Times are the wall clock's."""

import time

from rich.table import Table

import tandem

# The config, the number of faults, what they strike and their kinds.
CASES = [
    ("aes", 20_000, None, ["flip", "skip"]),
    ("aes", 10, None, ["stuck_at_1"]),
    ("aes", 5000, "ciphertext", ["stuck_at_1"]),
    ("parallel-ecdsa", 500, None, ["flip", "skip"]),
    ("parallel-ecdsa", 10, None, ["stuck_at_1"]),
    ("parallel-ecdsa", 500, "d", ["flip", "stuck_at_1"]),
    ("rsa", 100, "pk.sum", ["flip", "stuck_at_1"]),
]
PLAIN_RUNS = 200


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
    table = Table("config", "target", "kind", box=None)
    for header in ("us a run", "x a run without faults", "x the same run from reset"):
        table.add_column(header, justify="right")
    checks = []
    for config, count, target, kinds in CASES:
        chip = tandem.Platform(config)
        clean = min(_clean(chip) for _ in range(repeats))
        struck = target or "registers"
        for kind in kinds:
            options = {"kinds": kind, "targets": target or (), "jobs": 1}
            turns = [tandem.inject_faults(chip, count, **options) for _ in range(repeats)]
            each = min(found.host.seconds for found in turns) / count
            ratios = each / clean, each / _from_reset(chip, turns[0])
            table.add_row(
                config, struck, kind, f"{each * 1e6:,.0f}", *(f"{x:,.2f}" for x in ratios)
            )
            name = f"{kind} of {struck} in {config}"
            checks += [
                (f"{name} against a run without faults", ratios[0], "<=", 2),
                (f"{name} against the same run from reset", ratios[1], "<=", 2),
            ]
    return table, checks
