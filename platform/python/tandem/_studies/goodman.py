"""Goodman and Chandrakasan, "An Energy Efficient Reconfigurable Public-Key Cryptography Processor
Architecture", sections 5 to 7. Its charts are not compared.
"""

from collections.abc import Iterator
from random import Random

from tandem._studies._commands import command, counters, unit
from tandem._studies._figure import Figure

REG_MOVE, MOD_MULT, MOD_EXP, GF_ADD, GF_MULT, GF_INVMULT, SHA1 = 10, 21, 23, 24, 25, 27, 32
REG_A, REG_B, PC = 8, 9, 10
FIELDS = {163: 0xC9, 571: 0x425}
DIVISIONS = 1000
MEGAHERTZ = 50
MICROCODE = (
    "The paper counts the two Montgomery products. Ours adds our microcode's moves and sums."
)
DIVISION = "The mean of 1,000. It depends on the data, so dummy additions do not hide a scalar."
HASH = "By 96 cycles a block, which we read as 16 words to load and 80 rounds."


def figures() -> Iterator[Figure]:
    chip, draw = unit("goodman"), Random(0)
    modulus = draw.getrandbits(1024) | 1 << 1023 | 1
    a, b = draw.randrange(modulus), draw.randrange(modulus)
    numbers = {"moduli": [modulus], "operands": [a, b, pow(4, 1024, modulus)]}

    product = counters(chip, a * b % modulus, commands=[command(MOD_MULT, 4, 0, 1, 2)], **numbers)
    yield Figure(
        "MOD_MULT, 1,024 bits", "cycles", 2048, product["busy_cycles"], "derived", 0.02, MICROCODE
    )

    raising = {**numbers, "exponent_length": 1024, "commands": [command(MOD_EXP, 4, 0, c=2)]}
    times = [
        counters(chip, pow(a, exponent, modulus), exponents=[exponent], **raising)["busy_cycles"]
        for exponent in (1, 2**1023, 2**1024 - 1, draw.getrandbits(1024))
    ]
    yield Figure(
        "MOD_EXP, spread over exponents", "cycles", 0, max(times) - min(times), "derived", 0
    )

    for degree, low_terms in FIELDS.items():
        field = {"length": degree, "moduli": [low_terms]}
        operands = [draw.getrandbits(degree), draw.getrandbits(degree)]
        cycles = counters(chip, commands=[command(GF_MULT)], **field)["busy_cycles"]
        yield Figure(f"product in GF(2^{degree})", "cycles", degree, cycles, "derived", 0)
        # Each quotient, added to the last divisor, is the next divisor.
        chain = [
            command(REG_MOVE, REG_B, 0),
            command(REG_MOVE, PC, 1),
            command(GF_INVMULT),
            command(GF_ADD, 1, 1, REG_A),
        ]
        counts = counters(chip, commands=chain, repeats=DIVISIONS - 1, operands=operands, **field)
        mean = counts["division_cycles"] / counts["divisions"] / degree
        yield Figure(
            f"division in GF(2^{degree})", "products", 3.3, mean, "derived", 0.03, DIVISION
        )

    rate = 512 * MEGAHERTZ / counters(chip, commands=[command(SHA1)])["busy_cycles"]
    yield Figure("SHA-1 at 50 MHz", "Mbit/s", 266, rate, "calibrated", 0.01, HASH)
