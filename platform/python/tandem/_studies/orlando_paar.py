"""Orlando and Paar, "A High-Performance Reconfigurable Elliptic Curve Processor for GF(2^m)",
Table 2, for the digits of their three prototypes. Ours is the processor's busy cycles on the curve
binary167, as a mean over 64 seeded scalars.
"""

from collections.abc import Iterator

from tandem._studies._figure import Figure
from tandem._studies._point_multiply import mean_busy_cycles

METHODS = ["montgomery", "double-and-add"]
CYCLES = {4: (47_420, 82_212), 8: (26_084, 45_336), 16: (15_924, 27_776)}
CALIBRATED = (
    "By multiply_overhead = 2, for all six. The multiplier's steps, the squarer and the "
    "accumulator are as published; the programs are ours."
)


def figures() -> Iterator[Figure]:
    cases = [{"method": method} for method in METHODS]
    for digit, published in CYCLES.items():
        measured = mean_busy_cycles("orlando-paar", {"ecc.digit": digit}, cases)
        for method, theirs, ours in zip(METHODS, published, measured, strict=True):
            yield Figure(
                f"{method}, D = {digit}", "cycles", theirs, ours, "calibrated", 0.03, CALIBRATED
            )
