"""Hachez and Quisquater, "Montgomery Exponentiation with no Final Subtractions: Improved Results",
Table 3 and sections 3.3 and 5.2, on `montgomery-power`. An overhead is over the variant `padded`,
which always subtracts.
"""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from random import Random
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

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
SUBTRACT = "natural_subtract"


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
            name, low, high = f"{variant}, {bits} bits", theirs - points, theirs + points
            yield Figure(name, "%", theirs, overhead, "firmware", note=note, above=low, below=high)
        series.append(Series(variant, BITS, ours[variant], "points"))
    one_word, two_words = TABLE_3.values()
    series.append(
        Series("Table 3", (*BITS, np.nan, *BITS), (*one_word, np.nan, *two_words), "guide")
    )
    yield Plot("The price of never subtracting", "bits of the modulus", "overhead, %", series)

    gap = min(min(one, two - one) for one, two in zip(*ours.values(), strict=True))
    name = "least gap in the order padded, one-word, two-words"
    yield Figure(name, "points", None, gap, "firmware", above=0)
    fall = min(short - long for each in ours.values() for short, long in pairwise(each))
    yield Figure("least fall from a length to the next", "points", None, fall, "firmware", above=0)


def bound_figures(chip: Platform) -> Iterator[Figure]:
    note = f"Of {PRODUCTS}, with operands below 2N that fit the words, and N just above 2^511."
    with_it, without = (PRODUCTS - products_below_2n(chip, words) for words in (17, 16))
    name = "products beyond 2N, with one more word"
    yield Figure(name, "count", None, with_it, "firmware", note=note, below=1)
    name = "control: products beyond 2N, without it"
    yield Figure(name, "count", None, without, "firmware", note=note, above=0)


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
    inputs = {
        "variant": "padded",
        "modulus": modulus,
        "base": base,
        "exponent": 2**TRACED_SQUARINGS,
    }
    currents, spread = mean_currents(inputs, COPY_OR_WAIT)
    name, note = "padded: copy against empty loop", "The longest call less the shortest."
    yield Figure(name, "cycles", None, spread, "firmware", note=note, below=1)

    copied = subtractions_kept(base, modulus)
    note = (
        "From one trace with no noise. A span whose mean current is above the middle of the range "
        f"is read as a copy. {100 * fmean(copied):.0f}% of the {len(copied)} squarings keep their "
        "difference; the figure is the mean over the two kinds, so guessing gets 50%. The control "
        "reads the subtraction before, which runs the same instructions either way."
    )
    name, right = "padded: choices read from the copy or loop", percent_read(currents, copied)
    yield Figure(name, "%", None, right, "firmware", note=note, above=99)
    right = percent_read(mean_currents(inputs, SUBTRACT)[0], copied)
    name = "control: choices read from the subtraction"
    yield Figure(name, "%", None, right, "firmware", note=note, above=35, below=65)

    def points(label: str, wanted: bool) -> Series:
        numbers = [number for number, each in enumerate(copied) if each == wanted]
        return Series(label, numbers, currents[numbers], "points")

    series = [points("copy", True), points("empty loop", False)]
    yield Plot("Equal time, unequal current", "squaring", "mean current, mA", series)


def mean_currents(inputs: Mapping[str, object], function: str) -> tuple[NDArray[np.float64], int]:
    """In mA, of its call in each squaring, and by how many cycles the calls differ."""
    chip = Platform("montgomery-power", regions=[function], energy=True)
    trace = chip.power(inputs, region=function)
    calls = trace.result.regions[function]
    # After the squarings, one more product leaves Montgomery's form.
    samples = trace.chip_a[-(TRACED_SQUARINGS + 1) * calls.min_cycles :]
    samples = samples.reshape(-1, calls.min_cycles)[:-1]
    return 1000 * samples.mean(axis=1, dtype=float), calls.max_cycles - calls.min_cycles


def percent_read(currents: NDArray[np.float64], copied: list[bool]) -> float:
    read, truth = currents > (currents.min() + currents.max()) / 2, np.array(copied)
    return 50 * float(read[truth].mean() + (~read[~truth]).mean())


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
