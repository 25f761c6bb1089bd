"""Kato, Ito, Anzai and Matsuzaki, "A Design for Modular Exponentiation Coprocessor in Mobile
Telecommunication Terminals", Figure 5 and Tables 2 and 4: 1,024-bit numbers with 8-bit exponents at
20 MHz.
"""

from collections.abc import Iterator, Sequence
from random import Random
from statistics import fmean

import numpy as np

from tandem import Platform
from tandem._studies._commands import POWER, POWER_PAIR, command, counters, unit
from tandem._studies._figure import Figure

MEGAHERTZ = 20
SLOTS = {(0x80, 0xFF): 8, (0xAA, 0xFF): 10, (0xF0, 0xFF): 9, (0xFF, 0xFF): 11}
PAIRS = [*SLOTS, (0x80, 0x80), (0xF0, 0xF0), (0xAA, 0xAA)]
# By the exponent: from right to left, and from left to right.
MICROSECONDS = {0x80: (2360, 2240), 0xAA: (2370, 3160), 0xFF: (2390, 4400)}
FROM_THE_TOP: dict[str, object] = {
    "circuit": "left-to-right",
    "product_cycles": 6172,
    "start_cycles": 1600,
}
TRACED_BITS = 128

_draw = Random(0)
MODULUS = _draw.getrandbits(1024) | 1 << 1023 | 1
BASES = [_draw.randrange(MODULUS), _draw.randrange(MODULUS)]
SECRET = _draw.getrandbits(TRACED_BITS) | 1 << TRACED_BITS - 1 | 1

VARIES = "The paper calls this circuit safe, but its time depends on the exponents."
ONE_SLOT = "By product_cycles = 5,975, which is an eighth of 2,390 µs."
OTHER_SLOT = (
    "No one length of a product fits both of the paper's circuits. These are by product_cycles = "
    "6,172 and start_cycles = 1,600."
)
BUSY = {"power.multiplier.energy": "111 pJ"}
CHARGE = (
    "By power.multiplier.energy = 111 pJ, which is the 7.1 mA that Table 2 shows for each busy "
    "multiplier. It is the mean over the seven pairs. The paper's ratios are 1.18 and 1.15; only "
    "the order is required."
)
READ = "A slot whose mean current is above the middle of the range is read as a 1. Chance is 50%."


def inputs_for(exponents: Sequence[int]) -> dict[str, object]:
    return {
        "moduli": [MODULUS, MODULUS],
        "operands": BASES,
        "exponents": list(exponents),
        "commands": [command(POWER if len(exponents) == 1 else POWER_PAIR, 2)],
    }


def measure(chip: Platform, exponents: Sequence[int], counter: str) -> float:
    expected = pow(BASES[0], exponents[0], MODULUS)
    return float(counters(chip, expected, **inputs_for(exponents))[counter])


def figures() -> Iterator[Figure]:
    shared = unit("kato")
    for pair, slots in SLOTS.items():
        name = "shared, {:02x} and {:02x}".format(*pair)
        yield Figure(name, "slots", slots, measure(shared, pair, "slots"), "derived", 0, VARIES)
    mean = fmean(measure(shared, pair, "busy_cycles") for pair in PAIRS) / MEGAHERTZ
    yield Figure("shared, mean of seven pairs", "µs", 2723, mean, "calibrated", 0.01, ONE_SLOT)

    circuits: list[tuple[dict[str, object], str]] = [
        ({"circuit": "right-to-left"}, ONE_SLOT),
        (FROM_THE_TOP, OTHER_SLOT),
    ]
    for column, (settings, note) in enumerate(circuits):
        chip = unit("kato", settings)
        for exponent, published in MICROSECONDS.items():
            name = f"{settings['circuit']}, {exponent:02x}"
            ours = measure(chip, [exponent], "busy_cycles") / MEGAHERTZ
            yield Figure(name, "µs", published[column], ours, "calibrated", 0.02, note)

    least = energy({})
    middle = energy({"circuit": "right-to-left", "idle": "dummy"})
    most = energy({**FROM_THE_TOP, "idle": "dummy"})
    for name, ratio in {
        "charge, right-to-left with dummies over shared": middle / least,
        "charge, left-to-right over right-to-left, with dummies": most / middle,
    }.items():
        yield Figure(name, "times", None, ratio, "calibrated", note=CHARGE, above=1)

    right = 100 * share_read("rest")
    # To misread every bit would be to read them all.
    wrong = 50 - abs(100 * share_read("dummy") - 50)
    for name, share, bound in [
        ("bits read from one trace, right-to-left", right, 99),
        ("bits misread with dummies, either way round", wrong, 35),
    ]:
        yield Figure(name, "%", None, share, "derived", note=READ, above=bound)


def energy(settings: dict[str, object]) -> float:
    """Less what it takes while the firmware loads it. Charge is in proportion."""
    chip = unit("kato", settings | BUSY, clock=f"{MEGAHERTZ} MHz", energy=True)
    idle = counters(chip, **{**inputs_for(PAIRS[0]), "commands": []})["energy_j"]
    return fmean(measure(chip, pair, "energy_j") for pair in PAIRS) - float(idle)


def share_read(idle: str) -> float:
    chip = unit("kato", {"circuit": "right-to-left", "idle": idle}, energy=True)
    trace = chip.power(inputs_for([SECRET]), region="run_commands")
    # The command fills all but a few of the region's cycles. Its last slot has no squaring.
    slots = np.array([each.mean() for each in np.array_split(trace.chip_a, TRACED_BITS)])[1:-1]
    read = slots > (slots.min() + slots.max()) / 2
    return fmean(bit == SECRET >> index & 1 for index, bit in enumerate(read, 1))
