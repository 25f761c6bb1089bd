"""Aravamuthan and Rao, "A Parallelization of ECDSA Resistant to Simple Power Analysis Attacks",
section 6.2: the coprocessor's ladder is cubic in the field's size and the 8051's share quadratic,
so larger fields should balance them better. That share is an inversion and two products mod n. Ours
is a mean over 32 seeded nonces, on `ecdsa-8051` at 10 MHz.
"""

import itertools
import math
import random
from collections.abc import Iterator
from typing import NamedTuple

from tandem import Platform
from tandem._studies._figure import Figure
from tandem._studies._measure import mean_ms, run_each
from tandem._studies.parallel_ecdsa import busy_ms

DEGREES = (163, 233, 283, 409, 571)
PAPERS_RATIO = 111.9 / (120 + 2 * 23)
CALIBRATION = "ecc.sequencer_overhead is fitted at 163 bits, and does not grow with the field."


class Shares(NamedTuple):
    degree: int
    core_ms: float
    ladder_ms: float

    @property
    def ratio(self) -> float:
        return self.ladder_ms / self.core_ms

    @property
    def balance(self) -> float:
        return min(self.ratio, 1 / self.ratio)

    def __str__(self) -> str:
        return f"The ladder takes {self.ladder_ms:,.0f} ms and the core {self.core_ms:,.0f} ms."


def figures() -> Iterator[Figure]:
    chip = Platform("ecdsa-8051", set={"regions": ["order_invert", "order_multiply"]})
    fields = [measure(chip, degree) for degree in DEGREES]
    first, second, last = fields[0], fields[1], fields[-1]

    name = "B-163: ladder over the core's share"
    note = f"{first} {CALIBRATION}"
    yield Figure(name, "times", PAPERS_RATIO, first.ratio, "calibrated", 0.1, note)
    for smaller, field in itertools.pairwise(fields):
        name = f"B-{field.degree}: ladder over the core's share"
        note = f"{field} The ratio must exceed that of B-{smaller.degree}."
        yield Figure(name, "times", None, field.ratio, "calibrated", note=note, above=smaller.ratio)

    span = math.log(last.degree / first.degree)
    power = math.log(last.ladder_ms / first.ladder_ms) / span
    note = f"From 163 to 571 bits. {CALIBRATION}"
    yield Figure("ladder: growth with m", "exponent", 3, power, "calibrated", 0.1, note)
    power = math.log(last.core_ms / first.core_ms) / span
    note = "From 163 to 571 bits. The cost of starting each loop is only linear in m."
    yield Figure("core's share: growth with m", "exponent", 2, power, "firmware", 0.1, note)

    note = (
        "A balance is the shorter share over the longer: "
        + ", ".join(f"{field.balance:.2f} at {field.degree} bits" for field in fields)
        + ". So the remark holds only for the next field. Beyond it the core waits, and the two "
        "largest are less balanced than B-163, against the paper. With the faster code of "
        "parallel-ecdsa-8051, the shares are level at 163 bits."
    )
    name, gain = "B-233: balance over that of B-163", second.balance / first.balance
    yield Figure(name, "times", None, gain, "calibrated", note=note, above=1)


def measure(chip: Platform, degree: int) -> Shares:
    # The order of each B- curve is as good as 2^(m-1).
    nonces = (random.Random(seed).getrandbits(degree - 1) for seed in range(32))
    runs = run_each(chip, ({"curve": f"B-{degree}", "k": k, "m1": 0} for k in nonces))
    core = mean_ms(runs, "order_invert") + 2 * mean_ms(runs, "order_multiply")
    return Shares(degree, core, busy_ms(runs))
