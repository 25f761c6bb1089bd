"""One command of a coprocessor, by firmware/ecc_command.c, and a field to check it with."""

import functools
from typing import NamedTuple

import tandem

ERROR, INFINITY = 4, 8
WORDS = 18
ORLANDO_PAAR = {"ecc.type": "ecc.orlando-paar"}


class Field(NamedTuple):
    polynomial: int

    @property
    def degree(self):
        return self.polynomial.bit_length() - 1

    def multiply(self, a, b):
        product = carry_less(a, b)
        while (excess := product.bit_length() - 1 - self.degree) >= 0:
            product ^= self.polynomial << excess
        return product

    def halve(self, a):
        return (a ^ self.polynomial if a & 1 else a) >> 1


def carry_less(a, b):
    return functools.reduce(int.__xor__, (a << n for n in range(b.bit_length()) if b >> n & 1), 0)


class Ran(NamedTuple):
    result: tandem.Result
    operands: list[int]
    status: int

    @property
    def cycles(self):
        return self.result.components.ecc.busy_cycles


def platform(image, settings):
    bare = {"inputs": None, "regions": None, "outputs": ["operands", "status"]}
    return tandem.Platform("okada-fpga", firmware=image, set=bare | settings)


def inputs_for(field, operation, operands=(), scalar=0, fields=(0, 0, 0), **more):
    def words(*numbers):
        return b"".join(each.to_bytes(4 * WORDS, "little") for each in numbers)

    return {
        "degree": field.degree,
        "low_terms": words(field.polynomial),
        "scalar": words(scalar),
        "length": scalar.bit_length(),
        "operands": words(*operands) or 4 * b"\0",
        "command": int.from_bytes(bytes([*fields, operation]), "little"),
    } | more


def run(chip, *arguments, **more):
    result = chip.run(inputs_for(*arguments, **more))
    words = [int(word, 16) for word in result.outputs["operands"]]
    operands = [
        sum(word << 32 * index for index, word in enumerate(words[first : first + WORDS]))
        for first in range(0, len(words), WORDS)
    ]
    return Ran(result, operands, int(result.outputs["status"], 16))
