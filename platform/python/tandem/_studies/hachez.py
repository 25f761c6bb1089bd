"""Hachez and Quisquater, "Montgomery Exponentiation with no Final Subtractions: Improved Results",
Table 3 and sections 3.3 and 5.2, on `montgomery-power`. An overhead is over the variant `padded`,
which always subtracts.
"""

import math
from collections.abc import Iterator
from itertools import pairwise
from random import Random
from statistics import fmean

from tandem import Error, Platform
from tandem._studies._figure import Figure
from tandem._studies._measure import mean_cycles, run_each
from tandem._studies._plot import Plot, Series

BITS = (512, 768, 1024, 2048)
TABLE_3 = {"one-word": (6.3, 4.3, 3.3, 1.6), "two-words": (17.6, 11.9, 9, 4.5)}
TABLE_2 = {"one-word": (8.5, 5.6, 4.2, 2.1), "two-words": (17.7, 11.7, 8.8, 4.4)}
POINTS_ALLOWED = (2.5, 1.5, 1.5, 1.5)
POWERS = 2
PRODUCTS = 500
TRACED_SQUARINGS = 200
COPY_OR_WAIT = "word_serial_copy_or_wait"


def figures() -> Iterator[Figure | Plot]:
    chip = Platform("montgomery-power")
    yield from overhead_figures(chip)
    yield from bound_figures(chip)
    yield from trace_figures()


def draw_modulus(bits: int, source: Random) -> int:
    return source.getrandbits(bits) | 1 << bits - 1 | 1


def power_cycles(chip: Platform, variant: str, bits: int) -> float:
    """Every variant gets the same numbers."""
    source = Random(bits)
    results = []
    for _ in range(POWERS):
        modulus = draw_modulus(bits, source)
        base, exponent = source.randrange(modulus), source.randrange(modulus)
        inputs = {"variant": variant, "modulus": modulus, "base": base, "exponent": exponent}
        results += run_each(chip, [inputs])
        if int(results[-1].outputs["power"], 16) != pow(base, exponent, modulus):
            raise Error(f"the firmware's power of {bits} bits is wrong in the variant {variant}")
    return mean_cycles(results, "operation")


def overhead_figures(chip: Platform) -> Iterator[Figure | Plot]:
    padded = {bits: power_cycles(chip, "padded", bits) for bits in BITS}
    ours = {
        variant: [100 * (power_cycles(chip, variant, bits) / padded[bits] - 1) for bits in BITS]
        for variant in TABLE_3
    }
    series = []
    for variant, published in TABLE_3.items():
        note = (
            f"The paper's model of one product gives {', '.join(map(str, TABLE_2[variant]))}%. It "
            "is off by up to 2.2 points itself, so 2.5 are allowed at 512 bits and 1.5 above."
        )
        rows = zip(BITS, published, ours[variant], POINTS_ALLOWED, strict=True)
        for bits, theirs, overhead, points in rows:
            name, tolerance = f"{variant}, {bits} bits", math.floor(100 * points / theirs) / 100
            yield Figure(name, "%", theirs, overhead, "firmware", tolerance, note)
        series += [
            Series(variant, BITS, ours[variant], "points"),
            Series(f"{variant}, Table 3", BITS, published, "guide"),
        ]
    yield Plot("The price of never subtracting", "bits of the modulus", "overhead, %", series)

    gap = min(min(one, two - one) for one, two in zip(*ours.values(), strict=True))
    name = "least gap in the order padded, one-word, two-words"
    yield Figure(name, "points", None, gap, "firmware", above=0)
    fall = min(short - long for each in ours.values() for short, long in pairwise(each))
    yield Figure("least fall from a length to the next", "points", None, fall, "firmware", above=0)


def bound_figures(chip: Platform) -> Iterator[Figure]:
    note = f"Of {PRODUCTS}, with operands below 2N that fit the words, and N just above 2^511."
    name = "products below 2N, with one more word"
    yield Figure(name, "count", PRODUCTS, products_below_2n(chip, 17), "firmware", 0, note)
    beyond = PRODUCTS - products_below_2n(chip, 16)
    yield Figure("products beyond 2N, without it", "count", None, beyond, "firmware", None, note, 0)


def products_below_2n(chip: Platform, words: int) -> int:
    source = Random(0)
    modulus = 1 << 511 | draw_modulus(500, source)
    radix, inverse = 1 << 32 * words, pow(-modulus, -1, 2**32)

    def product() -> int:
        a, b = (source.randrange(min(2 * modulus, radix)) for _ in range(2))
        low = bytearray(4 * words)
        numbers = (number.to_bytes(4 * words, "little") for number in (a, b, modulus))
        top_bit: int = chip.call("word_serial_rows", low, *numbers, inverse, words).value
        return top_bit * radix + int.from_bytes(low, "little")

    return sum(product() < 2 * modulus for _ in range(PRODUCTS))


def trace_figures() -> Iterator[Figure | Plot]:
    source = Random(1)
    modulus = draw_modulus(512, source)
    base = source.randrange(modulus)
    chip = Platform("montgomery-power", regions=[COPY_OR_WAIT], energy=True)
    inputs = {"modulus": modulus, "base": base, "exponent": 2**TRACED_SQUARINGS}
    trace = chip.power(inputs | {"variant": "padded"}, region=COPY_OR_WAIT)
    calls = trace.result.regions[COPY_OR_WAIT]
    note = f"The longest of {calls.count} calls less the shortest."
    spread = calls.max_cycles - calls.min_cycles
    yield Figure("padded: copy against empty loop", "cycles", 0, spread, "firmware", 0, note)

    # The first product enters Montgomery's form, and the last leaves it.
    samples = trace.chip_a[: calls.count * calls.min_cycles].reshape(calls.count, -1)[1:-1]
    currents = 1000 * samples.mean(axis=1, dtype=float)
    read = currents > (currents.min() + currents.max()) / 2
    copied = subtractions_kept(base, modulus)
    shuffled = source.sample(copied, len(copied))
    note = (
        "A call whose mean current is above the middle of the range is read as a copy, with no "
        f"noise. {100 * fmean(copied):.0f}% of the {len(copied)} squarings keep their difference."
    )
    for name, share, bound in [
        ("padded: subtractions read from one trace", fmean(read == copied), 99),
        ("padded: misread when they are shuffled", fmean(read != shuffled), 20),
    ]:
        yield Figure(name, "%", None, 100 * share, "firmware", None, note, bound)

    def points(label: str, wanted: bool) -> Series:
        numbers = [number for number, each in enumerate(copied) if each == wanted]
        return Series(label, numbers, currents[numbers], "points")

    series = [points("copy", True), points("empty loop", False)]
    yield Plot("Equal time, unequal current", "squaring", "mean current, mA", series)


def subtractions_kept(base: int, modulus: int) -> list[bool]:
    """Whether each squaring reaches the modulus, worked out on the host."""
    radix = 2**512
    inverse, residue = pow(-modulus, -1, radix), base * radix % modulus
    kept = []
    for _ in range(TRACED_SQUARINGS):
        square = residue**2
        excess, residue = divmod((square + square * inverse % radix * modulus) // radix, modulus)
        kept.append(excess > 0)
    return kept
