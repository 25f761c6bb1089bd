"""Großschädl, "High-Speed RSA Hardware Based on Barret's Modular Reduction Method", sections 3 and
5: RSA with 1,024 bits at 200 MHz. Ours is the unit's busy time, as a mean over 32 seeded exponents.
"""

from collections.abc import Iterator
from random import Random
from statistics import fmean

from tandem._studies._commands import POWER, POWER_PAIR, command, counters, unit
from tandem._studies._figure import Figure

HERTZ = 200e6
RUNS = 32
CALIBRATED = "By pipeline_cycles = 29. The other 198 are three products of 66 words."
DISAGREES = (
    "The paper disagrees with itself: 560 kbit/s would need 238 cycles a product, not its 227. We "
    "keep the 227."
)
HALVES = (
    "With the same constant, which makes 131 cycles a product. The slower half sets the time, and "
    "neither figure includes the recombination."
)


def figures() -> Iterator[Figure]:
    chip, draw = unit("grossschaedl"), Random(0)

    def decrypt(operation: int, lanes: int) -> tuple[float, float]:
        bits = 1024 // lanes
        moduli, exponents = (
            [draw.getrandbits(bits) | 1 << bits - 1 | 1 for _ in range(lanes)] for _ in range(2)
        )
        bases = [draw.randrange(modulus) for modulus in moduli]
        counts = counters(
            chip,
            pow(bases[0], exponents[0], moduli[0]),
            moduli=moduli,
            exponents=exponents,
            operands=bases,
            commands=[command(operation, 2)],
        )
        return counts["busy_cycles"], counts["product_cycles"] / counts["products"]

    whole, products = zip(*(decrypt(POWER, 1) for _ in range(RUNS)), strict=True)
    yield Figure("modular product", "cycles", 227, fmean(products), "calibrated", 0, CALIBRATED)
    rate = 1024 * HERTZ / fmean(whole) / 1e3
    yield Figure("decryption", "kbit/s", 560, rate, "calibrated", 0.06, DISAGREES)
    rate = 1024 * HERTZ / fmean(decrypt(POWER_PAIR, 2)[0] for _ in range(RUNS)) / 1e6
    yield Figure("decryption with the CRT", "Mbit/s", 2, rate, "calibrated", 0.05, HALVES)
