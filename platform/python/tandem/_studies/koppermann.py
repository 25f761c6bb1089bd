"""Koppermann, "Curve Based Cryptography: High-Performance Implementations and Speed Enhancing
Methods", Tables 2.2, 4.2 and 6.2 to 6.6, and section 6.4's second lane as a guard against faults.
"""

from collections.abc import Iterator

from tandem import inject_faults
from tandem._studies._commands import MULTIPLY, X25519, command, counters, unit
from tandem._studies._figure import Figure
from tandem._studies._kummer import LADDER, LADDER_PAIR, ORDER, POINT

# DSP blocks and cycles.
MERSENNE = {61: (12, 7), 89: (24, 7), 107: (35, 7), 127: (48, 7), 521: (682, 9)}
UNEXPLAINED = "The thesis does not explain 420 cycles of its inversion. This leaves them out."
CALIBRATED = "By ladder_overhead = 4 and inversion_overhead = 420."
ENDS = "The thesis unwraps and wraps a point in 1,028 cycles, and does not give those schedules."
CLOCKED = "Our cycles at the thesis's clock. Four cores of two lanes give eight results at once."
FAULTS = 100
GUARD = "Of 100 faults in the multiplier's output. The firmware compares the two results."
SHARED = (
    "The lanes share the multiplier, so a stuck bit spoils both alike. The thesis does not say so."
)


def figures() -> Iterator[Figure]:
    yield from multipliers()
    yield from x25519()
    yield from kummer()
    yield from second_lane()


def multipliers() -> Iterator[Figure]:
    for p, (blocks, cycles) in MERSENNE.items():
        inputs = {"moduli": [2**p - 1], "operands": [2 ** (p - 1), 6]}
        counts = counters(
            unit("mersenne", {"p": p}), 3, commands=[command(MULTIPLY, 2, 0, 1)], **inputs
        )
        yield Figure(f"2^{p} - 1, size", "DSP blocks", blocks, counts["dsp_blocks"], "derived", 0)
        yield Figure(f"2^{p} - 1, latency", "cycles", cycles, counts["busy_cycles"], "derived", 0)


def x25519() -> Iterator[Figure]:
    inputs = {"exponents": [1 << 200], "operands": [9, 5], "commands": [command(X25519, 2, 0, 1)]}
    bare = counters(unit("x25519", {"ladder_overhead": 0, "inversion_overhead": 0}), **inputs)
    step = bare["step_cycles"] / bare["steps"]
    yield Figure("X25519, step", "cycles", 31, step, "derived", 0)
    yield Figure("X25519, ladder", "cycles", 7917, bare["ladder_cycles"], "derived", 0.005)
    yield Figure("X25519", "cycles", 10_465, bare["busy_cycles"], "derived", 0.05, UNEXPLAINED)
    total = counters(unit("x25519"), **inputs)["busy_cycles"]
    yield Figure("X25519, calibrated", "cycles", 10_465, total, "calibrated", 0, CALIBRATED)


def kummer() -> Iterator[Figure]:
    chip = unit("kummer")
    inputs = {"exponents": [ORDER + 1] * 2, "operands": [POINT] * 2}
    one = counters(chip, POINT, commands=[command(LADDER, 2)], **inputs)
    two = counters(chip, POINT, commands=[command(LADDER_PAIR, 2)], **inputs)
    total = two["busy_cycles"]
    yield Figure("Kummer, step", "cycles", 41, two["step_cycles"] / two["steps"], "derived", 0)
    yield Figure("Kummer, ladder", "cycles", 10_302, two["ladder_cycles"], "derived", 0)
    yield Figure("Kummer, inversion", "cycles", 952, two["inversion_cycles"], "derived", 0)
    yield Figure("Kummer", "cycles", 11_330, total, "derived", 0.01, ENDS)
    yield Figure(
        "Kummer, cost of the second lane", "cycles", 0, total - one["busy_cycles"], "derived", 0
    )
    yield Figure("Kummer, four cores", "1/s", 91_226, 8 * 129.2e6 / total, "cited", 0.01, CLOCKED)


def second_lane() -> Iterator[Figure]:
    def wrong_results(operation: int, kind: str) -> int:
        job = {
            "exponents": [ORDER // 3] * 2,
            "operands": [POINT] * 2,
            "commands": [command(operation, 2)],
            "compare": int(operation == LADDER_PAIR),
        }
        chip = unit("kummer", inputs=job)
        found = inject_faults(
            chip, FAULTS, region="run_commands", targets=["pk.multiplier"], kinds=[kind]
        )
        return int(found.totals["wrong"])

    alone = wrong_results(LADDER, "flip")
    yield Figure(
        "Kummer, one lane: flips missed", "count", None, alone, "derived", above=FAULTS / 4
    )
    paired = wrong_results(LADDER_PAIR, "flip")
    yield Figure("Kummer, two lanes: flips missed", "count", 0, paired, "derived", 0, GUARD)
    stuck = wrong_results(LADDER_PAIR, "stuck_at_1")
    yield Figure(
        "Kummer, two lanes: stuck bits missed",
        "count",
        None,
        stuck,
        "derived",
        note=SHARED,
        above=0,
    )
