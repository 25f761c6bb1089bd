"""Savaş, Tenca and Koç, "A Scalable and Unified Multiplier Architecture for Finite Fields GF(p) and
GF(2^m)", Table 1: one Montgomery product at 80 MHz, with 32-bit words and 7 stages.
"""

from collections.abc import Iterator
from itertools import pairwise

from tandem._studies import _arm_montgomery
from tandem._studies._commands import MULTIPLY, command, counters, unit
from tandem._studies._figure import Figure

MEGAHERTZ = 80
MICROSECONDS = {
    160: (4.1, 18.3),
    192: (5.0, 25.1),
    224: (5.9, 33.2),
    256: (6.6, 42.3),
    1024: (61, 570),
}
PIPELINE = "The pipeline alone, as in the paper. The closing additions take a cycle for each word."
EXTRA_WORD = (
    "The paper disagrees with itself: its formula gives our figure, and its table fits one word "
    "fewer than the sum needs."
)
SOFTWARE = "The paper names neither its ARM core nor its code. Ours is an ARM7TDMI."


def figures() -> Iterator[Figure]:
    chip = unit("savas")
    gains = []
    for bits, (hardware, software) in MICROSECONDS.items():
        modulus = 2**bits - 1
        inputs = {"moduli": [modulus], "operands": [3, 5], "commands": [command(MULTIPLY, 2, 0, 1)]}
        ours = counters(chip, 15, **inputs)["product_cycles"] / MEGAHERTZ
        tolerance, note = (0.03, EXTRA_WORD) if bits == 1024 else (0.05 / hardware, PIPELINE)
        yield Figure(f"{bits} bits", "µs", hardware, ours, "derived", round(tolerance, 4), note)
        arm = _arm_montgomery.cycles(bits) / MEGAHERTZ
        yield Figure(f"{bits} bits, ARM", "µs", software, arm, "firmware", note=SOFTWARE)
        gains.append(arm / ours)
    growth = min(longer / shorter for shorter, longer in pairwise(gains))
    yield Figure("least growth of the speed-up", "times", None, growth, "firmware", above=1)
