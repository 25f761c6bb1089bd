"""Woodbury, Bailey and Paar, "Elliptic Curve Cryptography on Smart Cards without Coprocessors",
Tables 1, 7 and 8. An 8051 at 12 MHz, whose machine cycle takes 12 clocks. Our figures are means
over 64 seeded operands or 32 seeded scalars, 8 for double-and-add, and include the return.
"""

import random
from collections.abc import Iterator
from statistics import fmean

from tandem import Platform, Result
from tandem._simulation import BUNDLED_CONFIGS
from tandem._studies._figure import Figure
from tandem._studies._measure import mean_ms, run_each

ORDER = 0x4F_9A27_61D0_E599_C227_E47B_5599_B1B9_C4BD
SCALARS = [random.Random(seed).randrange(1, ORDER) for seed in range(32)]
CLOCKS_PER_MACHINE_CYCLE = 12
UNIT = "machine cycles"

# The bound of each byte of an element, the highest first.
GF239_17, GF256_17, GF2_135 = [239] * 17, [256] * 17, [128] + [256] * 16

TABLE_7 = (
    ("multiplication", 5084, "multiply"),
    ("squaring", 3138, "square"),
    ("addition", 266, "add"),
    ("subtraction", 230, "subtract"),
    ("inversion", 24489, "invert"),
    ("scalar multiplication", 642, "scale"),
    ("multiplication by 2", 180, "twice"),
    ("multiplication by 3", 394, "thrice"),
    ("Frobenius map", 625, "frobenius_1"),
    ("partial multiplication", 303, "multiply_lowest"),
    ("subfield inverse", 4, "invert_coefficient"),
)


def figures() -> Iterator[Figure]:
    yield from table_1()
    yield from table_7()
    yield from table_8()


def table_1() -> Iterator[Figure]:
    image = BUNDLED_CONFIGS / "oef-8051-binary-fields.ihx"
    bare = {"inputs": None, "outputs": None, "regions": None}
    chip = Platform("oef-8051", firmware=image, set=bare)
    note = (
        "The paper gives neither algorithms nor polynomials for the binary fields. Ours are "
        "unrolled as GF(239^17) is, and GF((2^8)^17) uses tables of logarithms. The paper's "
        "ranking holds only against shift-and-add: the other two are faster than GF(239^17)."
    )
    for name, published, function, bounds in (
        ("GF(2^135), shift-and-add", 19600, "gf2_135_shift_and_add", GF2_135),
        ("GF(2^135), comb", 19600, "gf2_135_comb", GF2_135),
        ("GF((2^8)^17)", 7479, "gf256_17_multiply", GF256_17),
    ):
        cycles = machine_cycles(chip, function, "binary", bounds)
        yield Figure(f"Table 1: {name}", UNIT, published, cycles, "firmware", note=note)
    cycles = machine_cycles(Platform("oef-8051"), "gf239_multiply", "gf239", GF239_17)
    yield Figure("Table 1: GF(239^17)", UNIT, 5084, cycles, "firmware")


def table_7() -> Iterator[Figure]:
    chip = Platform("oef-8051")
    for name, published, routine in TABLE_7:
        arguments = [201] if routine == "scale" else []
        cycles = machine_cycles(chip, f"gf239_{routine}", "gf239", GF239_17, *arguments)
        yield Figure(f"Table 7: {name}", UNIT, published, cycles, "firmware")


def table_8() -> Iterator[Figure]:
    chip = Platform("oef-8051", set={"regions": ["multiply", "curve_add", "curve_double"]})

    def multiply(method: str, scalars: list[int]) -> list[Result]:
        return run_each(chip, ({"k": k, "method": method} for k in scalars))

    def time(
        name: str, published: float, runs: list[Result], region: str, note: str = ""
    ) -> Figure:
        return Figure(
            f"Table 8: {name}", "ms", published, mean_ms(runs, region), "firmware", note=note
        )

    binary = multiply("double-and-add", SCALARS[:8])
    yield time("point addition", 39.558, binary, "curve_add")
    yield time("point doubling", 43.025, binary, "curve_double")
    yield time("k·P, double-and-add", 8370, binary, "multiply")
    note = "Our digits have 15 bits, or 7 and 8 in turn, where the paper's have 16 or 8."
    yield time("k·P, de Rooij, 9 points", 1950, multiply("de-rooij-9", SCALARS), "multiply", note)
    note += (
        " Ours fits the card's 512 bytes of XRAM with 18 points too, which the paper's does not."
    )
    yield time("k·P, de Rooij, 18 points", 1830, multiply("de-rooij-18", SCALARS), "multiply", note)


def machine_cycles(
    chip: Platform, function: str, prefix: str, bounds: list[int], *arguments: int
) -> float:
    """The mean of a routine whose operands are the variables PREFIX_a and PREFIX_b."""
    draw = random.Random(0)
    chip.reset()
    chip.run_until("main")
    clocks = []
    for _ in range(64):
        for operand in "ab":
            chip.variables[f"{prefix}_{operand}"] = [draw.randrange(bound) for bound in bounds]
        clocks.append(chip.call(function, *arguments).cycles)
    return fmean(clocks) / CLOCKS_PER_MACHINE_CYCLE
