"""Knežević's reduction without precomputation, section 2.5 of his thesis, on `no-precomputation`.

It publishes no times, so the figures are its bound on the subtractions, and what the set-up saves.
"""

import math
import random
from collections.abc import Iterator, Mapping

from tandem import Platform
from tandem._studies._figure import Figure
from tandem._studies._measure import mean_cycles, run_each

INTEGER_SETS = ("S6", "S7", "S8", "S9")
BINARY_SETS = ("F3", "F4")
PRODUCTS = 64
DIGIT_BITS = 8
# One count of digits, or one degree, is even and the other odd.
DIGITS = (32, 33)
DEGREES = (256, 233)
CORRECTIONS = (
    "As printed, Algorithm 10 divides by r^(d+1) first for S7, where its proof has r^(d-1), and S8 "
    "and S9 fix a digit too few for an odd d. The firmware corrects both."
)


def figures() -> Iterator[Figure]:
    chip = Platform(
        "no-precomputation", regions=["special_read_constant", "special_compute_constant"]
    )
    wrong = 0
    for name in (*INTEGER_SETS, *BINARY_SETS):
        source = random.Random(name)
        sizes = DIGITS if name in INTEGER_SETS else DEGREES
        cases = [draw_case(source, name, size) for size in sizes for _ in range(PRODUCTS // 2)]
        runs = run_each(chip, ({"set": name, **case} for case in cases))
        products = [int(run.outputs["product"], 16) for run in runs]
        wrong += sum(not is_product(name, *pair) for pair in zip(cases, products, strict=True))
        if name in ("S6", "S7"):
            most = max(int(run.outputs["subtractions"], 16) for run in runs)
            yield Figure(f"{name}: most subtractions", "count", 3, most, "firmware")
        if name in INTEGER_SETS:
            read = mean_cycles(runs, "special_read_constant")
            computed = mean_cycles(runs, "special_compute_constant")
            note = (
                f"{computed:,.0f} cycles against {read:,.0f} on the ARM7TDMI, at 256 and 264 bits. "
                f"A product takes {mean_cycles(runs, 'operation'):,.0f}."
            )
            title = f"{name}: computing the constant over reading it off"
            yield Figure(title, "times", None, computed / read, "firmware", note=note, above=1)
    note = f"Of {PRODUCTS} in each set. {CORRECTIONS}"
    yield Figure("S6 to S9, F3 and F4: wrong products", "count", 0, wrong, "firmware", 0, note)


def draw_case(
    source: random.Random, name: str, size: int, digit_bits: int = DIGIT_BITS
) -> dict[str, int]:
    """Inputs with a modulus of the set, which has `size` as its digits or its degree."""
    if name in BINARY_SETS:
        modulus, bound = _draw_polynomial(source, name, size), 2**size
    else:
        modulus = bound = _draw_integer(source, name, size, 2**digit_bits)
    a, b = source.randrange(bound), source.randrange(bound)
    return {"digit_bits": digit_bits, "modulus": modulus, "a": a, "b": b}


def _draw_integer(source: random.Random, name: str, digits: int, radix: int) -> int:
    low: int = radix ** (digits - 1)
    high = low * radix
    if name == "S6":
        return low + source.randrange(math.isqrt(low))
    if name == "S7":
        return high - source.randrange(1, math.isqrt(high))
    step: int = radix ** math.ceil(digits / 2)
    multiple = source.randrange(low, high, step)
    return multiple + 1 if name == "S8" else multiple + step - 1


def _draw_polynomial(source: random.Random, name: str, degree: int) -> int:
    if name == "F3":
        return 1 << degree | source.getrandbits(degree // 2 + 1)
    return 1 << degree | source.getrandbits(degree // 2) << math.ceil(degree / 2) | 1


def is_product(name: str, case: Mapping[str, int], product: int) -> bool:
    """By the host's arithmetic."""
    modulus, a, b = case["modulus"], case["a"], case["b"]
    if name in BINARY_SETS:
        degree = modulus.bit_length() - 1
        difference = product << degree if name == "F4" else product
        for term in range(degree):
            difference ^= (b >> term & 1) * a << term
        while difference.bit_length() > degree:
            difference ^= modulus << (difference.bit_length() - 1 - degree)
        return product.bit_length() <= degree and difference == 0
    length = math.ceil(modulus.bit_length() / case["digit_bits"]) * case["digit_bits"]
    shift = length if name in ("S8", "S9") else 0
    return product < modulus and ((product << shift) - a * b) % modulus == 0
