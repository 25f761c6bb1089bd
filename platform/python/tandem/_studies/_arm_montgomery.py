"""The ARM7TDMI's time for a Montgomery product in software, to set beside a unit's."""

import random
from statistics import fmean

from tandem import Error, Platform

PRODUCTS = 32


def cycles(bits: int) -> float:
    """A mean over seeded moduli of that length and operands below them, without wait states."""
    chip = Platform("rsa-software")
    source = random.Random(bits)
    return fmean(_one_product(chip, bits, source) for _ in range(PRODUCTS))


def _one_product(chip: Platform, bits: int, source: random.Random) -> int:
    words = (bits + 31) // 32
    modulus = source.getrandbits(bits) | 1 << (bits - 1) | 1
    a, b = source.randrange(modulus), source.randrange(modulus)
    product = bytearray(4 * words)
    numbers = [number.to_bytes(4 * words, "little") for number in (a, b, modulus)]
    call = chip.call("montgomery_multiply", product, *numbers, pow(-modulus, -1, 2**32), words)
    if int.from_bytes(product, "little") != a * b * pow(2, -32 * words, modulus) % modulus:
        raise Error(f"the firmware's Montgomery product of {bits} bits is wrong")
    return call.cycles
