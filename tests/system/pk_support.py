"""Runs commands on the public-key units, and has plain arithmetic to compare them with."""

import functools

from hypothesis import strategies as st

import tandem
from support import without
from tandem._studies._commands import (
    GF_MULTIPLY,
    MULTIPLY,
    MULTIPLY_MANY,
    POWER,
    POWER_PAIR,
    X25519,
    command,
)
from tandem._studies._kummer import LADDER_PAIR, POINT

BASE = 0x4002_0000
STATUS, SHIFT, GF_SHIFT, OPERANDS = 0x004, 0x018, 0x01C, 0x1000
CAUSES = [None, "command", "operand", "length", "modulus", "busy", "constant", "value"]

M = 2**127 - 1
NUMBERS = {"moduli": [M, M - 2], "operands": [M // 3, M // 5, 4**127 % M], "exponents": [77, 102]}
PRODUCT = command(MULTIPLY, 3, 0, 1)
JOBS = {
    "savas": ("savas", {"check": 15}, [PRODUCT, command(GF_MULTIPLY, 3, 0, 3)], NUMBERS),
    "goodman": ("goodman", {}, [command(POWER, 4, 0, 2), command(31), command(32)], NUMBERS),
    "grossschaedl": ("grossschaedl", {}, [command(POWER_PAIR)], NUMBERS),
    "kato": ("kato", {"idle": "dummy"}, [command(POWER_PAIR)], NUMBERS),
    "bipartite": ("knezevic", {"method": "bipartite"}, [PRODUCT], NUMBERS),
    "tripartite": ("knezevic", {"method": "tripartite", "datapath": "single"}, [PRODUCT], NUMBERS),
    "mersenne": ("mersenne", {}, [command(MULTIPLY_MANY, 4, 0, 1, 2)], NUMBERS),
    "wu": (
        "wu",
        {"m": 127, "k": 126},
        [command(GF_MULTIPLY, 3, 0, 1)],
        {**NUMBERS, "moduli": [2**126 + 1]},
    ),
    "x25519": ("x25519", {}, [command(X25519, 2, 0, 1)], NUMBERS),
    "kummer": (
        "kummer",
        {},
        [command(LADDER_PAIR)],
        {**NUMBERS, "moduli": [], "operands": [POINT, POINT]},
    ),
}


def facts(result):
    counts = without(result.components.pk, "energy_j")
    return result.exit_code, result.outputs, result.components.cpu.cycles, counts


class Unit:
    def __init__(self, kind, energy=False, **settings):
        changes = {f"pk.{name}": value for name, value in settings.items()}
        self.chip = tandem.Platform("pk", set={"pk.type": f"pk.{kind}", **changes}, energy=energy)

    def try_run(self, *commands, **inputs):
        self.result = self.chip.run({"moduli": [], "operands": [], "commands": commands, **inputs})
        self.counts = self.result.components.pk
        return self

    def run(self, *commands, **inputs):
        """Gives the last command's result."""
        self.try_run(*commands, **inputs)
        assert self.result.exit_code == 0, (self.result.console, self.result.get("warnings"))
        return int(self.result.outputs["result"], 16)

    def register(self, offset, size=4):
        return int.from_bytes(self.chip.read(BASE + offset, size), "little")

    def operand(self, number):
        return self.register(OPERANDS + 0x100 * number, 0x100)

    @property
    def cause(self):
        return CAUSES[self.register(STATUS) >> 8 & 7]


unit = functools.lru_cache(64)(Unit)


def below(bound):
    edges = [0, 1, bound // 2, bound - 2, bound - 1]
    return st.sampled_from([edge % bound for edge in edges]) | uniform(0, bound - 1)


def uniform(low, high):
    """Hypothesis's own integers are mostly short."""
    return st.randoms(use_true_random=True).map(lambda draw: draw.randint(low, high))


def moduli(bits, odd=True):
    low, high = 1 << bits - 1, (1 << bits) - 1
    return (st.sampled_from([low, low + 1, high]) | uniform(low, high)).map(lambda m: m | odd)


def gf_product(a, b, polynomial):
    product = 0
    for bit in reversed(range(b.bit_length())):
        product = product << 1 ^ a * (b >> bit & 1)
    while (excess := product.bit_length() - polynomial.bit_length()) >= 0:
        product ^= polynomial << excess
    return product
