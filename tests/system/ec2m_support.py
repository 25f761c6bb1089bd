"""Calls sw/crypto/ec2m on a simulated 32-bit core."""

import json
import random
import struct

import openssl
import tandem
from ecc_command import Field
from support import ROOT

LIBRARY = ROOT / "sw/crypto/ec2m"
CORES = ["arm7tdmi", "rv32"]
KOBLITZ = [name for name in openssl.CURVES if name.startswith("K")]
BYTES = 72

_STUDY_CURVES = json.loads((ROOT / "sw/crypto/study-curves.json").read_text())["curves"]
BINARY167 = _STUDY_CURVES["binary167"]


def parameters(curve):
    if curve != "binary167":
        return openssl.parameters(curve)
    b, gx, gy, order = (int(BINARY167[name], 16) for name in ("b", "gx", "gy", "order"))
    return openssl.Parameters(167, 1 << 167 | 1 << 6 | 1, 1, b, (gx, gy), order, 2)


def wired_for(curve):
    """The setting that gives ecc.orlando-paar the curve's field."""
    return {"ecc.polynomial": hex(parameters(curve).polynomial)}


def number(value=0):
    return bytearray(value.to_bytes(BYTES, "little"))


def integer(buffer):
    return int.from_bytes(buffer, "little")


def point(pair):
    """Infinity has rubbish for coordinates, since nothing may read them."""
    x, y = pair or (2 ** (8 * BYTES) - 1, 5)
    return number(x) + number(y) + struct.pack("<I", pair is None)


def scalars(curve, count):
    draw = random.Random(curve)
    return [draw.randrange(1, parameters(curve).order) for _ in range(count)]


class Library:
    def __init__(self, config, image, curve):
        self.chip = tandem.Platform(config, firmware=image)
        self.curve = self.call("ec_find_curve", curve)
        self.field = integer(self.chip.read(self.curve + 4, 4))  # After the name.
        self.parameters = parameters(curve)
        self.product = Field(self.parameters.polynomial).multiply
        self.size = 4 * -(-self.parameters.degree // 32)

    def call(self, function, *arguments):
        return self.chip.call(function, *arguments).value

    def pair(self, buffer):
        if buffer[2 * BYTES]:
            return None
        return integer(buffer[: self.size]), integer(buffer[BYTES:][: self.size])

    def element_from(self, function, *operands):
        result = number(2 ** (8 * self.size) - 1)
        self.call(function, self.field, result, *map(number, operands))
        return integer(result)

    def point_from(self, function, *arguments):
        result = point(None)
        self.call(function, self.curve, result, *arguments)
        return self.pair(result)


def elements(degree, count):
    draw, ones = random.Random(degree), 2**degree - 1
    edges = [0, 1, 2, ones, ones // 3, 1 << degree - 1, 1 << 32, 1 << 64, 2**96 + 1, 2**32 - 1]
    return edges + [draw.getrandbits(degree) for _ in range(count)]


def of_order_two(ec):
    root = ec.parameters.b
    for _ in range(ec.parameters.degree - 1):
        root = ec.element_from("gf2m_square", root)
    return 0, root
