"""Hankerson, López and Menezes, "Software Implementation of Elliptic Curve Cryptography over Binary
Fields", Tables 3, 7 and 8, for m = 163 in projective coordinates. Ours are means over 200 seeded
scalars, counted by the firmware as it runs on an ARM7TDMI. The paper's times are a Pentium II's, so
only their order is compared.
"""

import random
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from tandem import Error, Platform, Result
from tandem._studies._figure import Figure
from tandem._studies._measure import mean_cycles, run_each

SCALARS = 200
ORDERS = {
    "B-163": 0x4_00000000_00000000_000292FE_77E70C12_A4234C33,
    "K-163": 0x4_00000000_00000000_00020108_A2E0CC0D_99F8A5EF,
}


class Method(NamedTuple):
    title: str
    curve: str
    multiplications: int  # Table 7
    inversions: int
    microseconds: int  # Table 8
    note: str = ""


METHODS = {
    "binary": Method(
        "binary",
        "B-163",
        1390,
        1,
        4716,
        "The paper takes k to have 163 bits. It has 161 on average.",
    ),
    "naf": Method("NAF", "B-163", 1140, 1, 4002),
    "window-naf": Method("window NAF", "B-163", 955, 5, 3440),
    "montgomery": Method(
        "Montgomery", "B-163", 988, 1, 3240, "The ladder takes one step fewer than k has bits."
    ),
    "fixed-comb": Method("fixed-base comb", "B-163", 504, 1, 1683, "Without the table."),
    "tnaf": Method("TNAF", "K-163", 488, 1, 1946),
    "window-tnaf": Method("window TNAF", "K-163", 261, 8, 1442),
    "fixed-tnaf": Method("fixed-base window TNAF", "K-163", 209, 1, 1176, "Without the table."),
}
# Window NAF and Montgomery are too close for their order to carry over to another core.
SLOWER_AND_FASTER = [
    ("binary", "naf"),
    ("naf", "window-naf"),
    ("naf", "montgomery"),
    ("window-naf", "fixed-comb"),
    ("montgomery", "fixed-comb"),
    ("tnaf", "window-tnaf"),
    ("window-tnaf", "fixed-tnaf"),
]


def figures() -> Iterator[Figure]:
    chip = Platform("hankerson")
    runs = {name: multiply(chip, name) for name in METHODS}
    require_agreement(runs)

    for name, method in METHODS.items():
        title, ours = f"{method.title}, {method.curve}", mean_count(runs[name], "multiplications")
        published = method.multiplications
        yield Figure(title, "multiplications", published, ours, "firmware", 0.05, method.note)
    for name, method in METHODS.items():
        title, ours = f"{method.title}: inversions", mean_count(runs[name], "inversions")
        yield Figure(title, "inversions", method.inversions, ours, "firmware", 0)

    for pair in SLOWER_AND_FASTER:
        slower, faster = (METHODS[name] for name in pair)
        ratio = mean_cycles(runs[pair[0]], "multiply") / mean_cycles(runs[pair[1]], "multiply")
        title = f"time of {slower.title} over {faster.title}"
        note = f"Table 8 has {slower.microseconds / faster.microseconds:.2f}."
        yield Figure(title, "times", None, ratio, "firmware", note=note, above=1)

    note = "Euclid's algorithm over the windowed comb, on the operands of the window TNAF runs."
    yield Figure(
        "time of an inversion over a multiplication",
        "times",
        10,
        inversion_ratio(),
        "firmware",
        note=note,
    )


def scalars(curve: str) -> list[int]:
    return [random.Random(seed).randrange(1, ORDERS[curve]) for seed in range(SCALARS)]


def multiply(chip: Platform, method: str) -> list[Result]:
    """Every run goes on from one snapshot, which has the table of a fixed base."""
    curve = METHODS[method].curve
    chip.reset({"curve": curve, "method": method})
    chip.run_until("multiply_generator")
    prepared = chip.snapshot()
    results = []
    for k in scalars(curve):
        chip.restore(prepared)
        chip.variables["k"] = k
        result = chip.resume()
        if result.exit_code != 0:
            raise Error(f"the study's firmware failed on {method}, k = {k:#x}: {result.console}")
        results.append(result)
    return results


def require_agreement(runs: dict[str, list[Result]]) -> None:
    """A method that is wrong must not pass for cheap."""
    first: dict[str, tuple[str, list[object]]] = {}
    for name, results in runs.items():
        points: list[object] = [(result.outputs.x, result.outputs.y) for result in results]
        other, expected = first.setdefault(METHODS[name].curve, (name, points))
        if points != expected:
            raise Error(f"the study's firmware gives different points by {name} and by {other}")


def mean_count(results: list[Result], counter: str) -> float:
    return fmean(int(result.outputs[counter], 16) for result in results)


def inversion_ratio() -> float:
    chip = Platform("hankerson", regions=["gf2m_invert", "gf2m_multiply"])
    cases = ({"curve": "K-163", "method": "window-tnaf", "k": k} for k in scalars("K-163"))
    runs = run_each(chip, cases)
    return mean_cycles(runs, "gf2m_invert") / mean_cycles(runs, "gf2m_multiply")
