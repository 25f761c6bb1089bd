"""Chung, Sim and Lee, "Fast Implementation of Elliptic Curve Defined over GF(p^m) on CalmRISC with
MAC2424 Coprocessor", Tables 3 and 6. Unless a row says otherwise, the host issues each instruction
over its port and reduces by division steps, as in the paper. Our k·P is a mean over 16 seeded
scalars.
"""

import random
from collections.abc import Iterator

from tandem import Platform, Result
from tandem._studies._figure import Figure
from tandem._studies._measure import mean_cycles, run_each

P = 65371
ORDER = 0xF9A091A7_CE066F70_500DAFAE_15722954_ED6294A3
SCALARS = [random.Random(seed).randrange(1, ORDER) for seed in range(16)]
PAPER = {"issue": "port", "reduction": "division"}
TABLE_3 = [
    ("addition", "oef_add", 187),
    ("subtraction", "oef_subtract", 141),
    ("multiplication", "oef_multiply", 723),
    ("squaring", "oef_square", 667),
    ("subfield inversion", "oef_invert_subfield", 670),
    ("inversion", "oef_invert", 5_378),
]
TABLE_6 = {"mixed": 2_448_265, "modified-jacobian": 2_711_543, "affine": 3_632_657}
REGIONS = {"regions": ["multiply", *(function for _, function, _ in TABLE_3)]}


def figures() -> Iterator[Figure]:
    unit = Platform("mac2424-oef", set=REGIONS)
    paper = {system: multiply(unit, **PAPER, coordinates=system) for system in TABLE_6}
    note = "From the function's first instruction to its return, with the setting of the pointers."
    for name, function, published in TABLE_3:
        yield cycles(name, published, mean_cycles(paper["mixed"], function), note)
    note = "As a function, which moves the sum in and the remainder out. Other routines inline it."
    yield cycles("reduction by division steps", 39, reduction(unit, "division"), note)
    yield cycles("reduction by shifts", 90, reduction(unit, "shifts"), note)
    note = "The paper's curve code ran unoptimised, on an 8-bit host."
    for system, published in TABLE_6.items():
        yield cycles(f"k·P, {system}", published, mean_cycles(paper[system], "multiply"), note)

    fastest = mean_cycles(multiply(unit), "multiply")
    note = "The defaults: stored programs, which reduce by multiplications with 165."
    yield cycles("k·P, mixed, our fastest set-up", TABLE_6["mixed"], fastest, note)

    runs = multiply(Platform("mac2424-oef-host", set=REGIONS))
    alone = mean_cycles(runs, "multiply")
    note = (
        "The paper has no figure for its host alone. Ours has 32 bits and a one-cycle multiplier, "
        "and reduces by multiplications. The bound is the unit's figure in the paper's set-up."
    )
    for name, region in ("multiplication", "oef_multiply"), ("k·P, mixed", "multiply"):
        ours, bound = mean_cycles(runs, region), mean_cycles(paper["mixed"], region)
        yield Figure(f"host alone: {name}", "cycles", None, ours, "firmware", None, note, bound)
    as_in_paper = mean_cycles(paper["mixed"], "multiply")
    for name, with_unit in ("the paper's set-up", as_in_paper), ("our fastest", fastest):
        gain = alone / with_unit
        yield Figure(f"speed-up by the unit, {name}", "times", None, gain, "firmware", above=1)


def multiply(chip: Platform, **method: str) -> list[Result]:
    return run_each(chip, ({"k": k, **method} for k in SCALARS))


def reduction(chip: Platform, by: str) -> int:
    """No operand changes its time."""
    chip.reset({**PAPER, "reduction": by})
    chip.run_until("oef_curve_multiply")
    return chip.call("oef_reduce", 19 * (P - 1) ** 2).cycles


def cycles(name: str, published: int, measured: float, note: str) -> Figure:
    return Figure(name, "cycles", published, measured, "firmware", note=note)
