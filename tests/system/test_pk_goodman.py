"""Each of pk.goodman's instructions, against Python's integers, hashlib and OpenSSL."""

import hashlib
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import openssl
from pk_support import (
    GF_MULTIPLY,
    MULTIPLY,
    POWER,
    STATUS,
    below,
    command,
    gf_product,
    moduli,
    unit,
)
from tandem import _core

(DECLARED,) = (each for each in _core.component_types() if each["name"] == "pk.goodman")
CODES = {each["name"]: each["value"] for each in DECLARED["registers"][0]["fields"][-1]["values"]}
REG_A, REG_B, PC, PS, PORT = range(8, 13)
LENGTHS = st.sampled_from([8, 163, 1024]) | st.integers(8, 200)
UNITS = st.sampled_from(["host", "stepped"]).map(lambda each: unit("goodman", arithmetic=each))
FIELDS = {8: 0x1B, 15: 0x3, 163: 0xC9, 1024: 1 << 19 | 1 << 6 | 0x3}


def do(name, *fields, **more):
    return command(CODES[name], *fields, **more)


def test_it_has_the_papers_24_instructions():
    assert len(set(CODES) - {"MULTIPLY", "GF_MULTIPLY", "POWER", "SHA1"}) == 24


@given(st.data(), LENGTHS, UNITS)
def test_moves_sums_and_comparisons(data, bits, pk):
    modulus = data.draw(moduli(bits, odd=False))
    a, b = data.draw(below(modulus)), data.draw(below(modulus))

    def run(*commands, cycles):
        value = pk.run(*commands, moduli=[modulus], operands=[a, b])
        assert pk.counts.busy_cycles == cycles
        return value

    assert run(do("REG_MOVE", 5, 1), cycles=1) == b
    assert run(do("REG_UNLOAD", 0, 1), do("REG_LOAD", 7), cycles=2 * math.ceil(bits / 32)) == b
    assert (run(do("REG_CLEAR", c=0b10), cycles=1), pk.operand(1)) == (a, 0)
    assert run(do("SET_LENGTH", c=7), do("REG_MOVE", 5, 0), cycles=2) == a % 256
    assert run(do("GF_ADD", 2, 0, 1), cycles=1) == a ^ b
    run(do("COMP", 0, 0, 1), cycles=1)
    assert pk.register(STATUS) >> 4 & 3 == (a > b) + 2 * (a == b)
    sums = {0: a + b, 1: a + b + 1, 2: (a + b) // 2, 3: (a + b + 1) // 2, 4: a - b, 6: (a - b) // 2}
    for mode, expected in sums.items():
        assert run(do("ADD_SUB", 2, 0, 1, mode), cycles=4) == expected % 2**bits
    assert run(do("MOD_ADD", 2, 0, 1, 1), cycles=8) == (a + b + 1) % modulus
    assert run(do("MOD_SUB", 2, 0, 1), cycles=8) == (a - b) % modulus


@given(st.data(), LENGTHS, UNITS)
def test_modular_arithmetic(data, bits, pk):
    modulus = data.draw(moduli(bits))
    a, b, wide = data.draw(below(modulus)), data.draw(below(modulus)), data.draw(below(1 << bits))
    exponent = data.draw(below(1 << 21))
    lowered = pow(2, -bits, modulus)
    operands = [a, b, pow(4, bits, modulus), wide]

    def run(*commands):
        inputs = {"exponents": [exponent], "exponent_length": 21}
        return pk.run(*commands, moduli=[modulus], operands=operands, **inputs)

    load, join = (do("REG_MOVE", REG_A, 0), do("REG_MOVE", REG_B, 1)), do("MOD_ADD", 4, PC, PS)
    assert run(*load, do("MONTMULT"), join) == a * b * lowered % modulus
    assert pk.counts.busy_cycles == 2 + bits + 8
    assert run(*load, do("MONTRED_A"), join) == a * lowered % modulus
    assert run(*load, do("MONTMULT"), do("MONTRED"), join) == a * b * lowered**2 % modulus
    assert run(command(MULTIPLY, 0, 0, 1)) == a * b * lowered % modulus
    assert run(do("MOD_MULT", 2, 0, 1, 2)) == a * b % modulus
    assert run(do("MOD", 0, 3, 1, 2)) == ((b << bits) + wide) % modulus
    assert run(do("MOD_INV", 1, 0)) == (pow(a, -1, modulus) if math.gcd(a, modulus) == 1 else 0)
    assert run(do("MOD_EXP", 1, 0, 0, 2)) == pow(a, exponent, modulus)
    assert pk.counts.products == 3 * 11 + 5
    assert run(command(POWER, 7, 1, 2)) == pow(b, exponent, modulus)


@given(st.data(), st.sampled_from(sorted(FIELDS)), UNITS)
def test_binary_fields(data, bits, pk):
    field = 1 << bits | FIELDS[bits]
    a, b = data.draw(below(1 << bits)), data.draw(below(1 << bits)) or 1

    def run(*commands):
        inputs = {"exponents": [5], "length": bits}
        return pk.run(*commands, moduli=[FIELDS[bits]], operands=[a, b], **inputs)

    product = gf_product(a, b, field)
    assert run(command(GF_MULTIPLY, 0, 0, 1)) == product
    load = do("REG_MOVE", REG_A, 0), do("REG_MOVE", REG_B, 1)
    assert run(*load, do("GF_MULT"), do("REG_MOVE", 2, PC)) == product
    assert pk.counts.busy_cycles == bits + 3
    load, fetch = (do("REG_MOVE", REG_B, 0), do("REG_MOVE", PC, 1)), do("REG_MOVE", 2, REG_A)
    assert gf_product(run(*load, do("GF_INVMULT"), fetch), b, field) == a
    assert gf_product(run(*load, do("GF_INV"), fetch), b, field) == 1
    square = gf_product(a, a, field)
    assert run(do("GF_EXP", 4, 0)) == gf_product(gf_product(square, square, field), a, field)


B163_X = 0x3F0EBA16286A2D57EA0991168D4994637E8343E36
B163_Y = 0x0D51FBC6C71A0094FA2CDD545B11C5C0C797324F1
B163_ORDER = 0x40000000000000000000292FE77E70C12A4234C33


def on_b163(scalar, *commands):
    pk = unit("goodman")
    operands = [0, 0, B163_X, B163_Y, 0, 0, 1]
    pk.run(
        do("EC_MULT"), *commands, length=163, moduli=[0xC9], exponents=[scalar], operands=operands
    )
    return [(pk.operand(first), pk.operand(first + 1)) for first in (0, 4)]


@settings(max_examples=6)
@given(below(B163_ORDER - 4))
def test_points_equal_openssls(number):
    scalar = number + 1
    other, multiple = on_b163(scalar, do("EC_ADD", 0, 4, 2), do("EC_ADD", 4, 4, 2, 1))
    assert multiple == openssl.multiply("B-163", scalar)
    assert other == openssl.multiply("B-163", scalar + 1)


def test_points_at_infinity_and_sums_of_equal_points():
    assert on_b163(B163_ORDER)[1] == (0, 0)
    assert on_b163(B163_ORDER, do("EC_ADD", 0, 2, 4))[0] == (B163_X, B163_Y)
    for doubling in (do("EC_DOUBLE", 0, 2), do("EC_ADD", 0, 2, 2)):
        doubled, twice = on_b163(2, doubling)
        assert doubled == twice


@pytest.mark.parametrize("message", [b"", b"abc", bytes(range(55)), bytes(range(119))])
def test_sha1(message):
    padded = message + b"\x80" + bytes(-(len(message) + 9) % 64) + (8 * len(message)).to_bytes(8)
    blocks = [int.from_bytes(padded[at : at + 64]) for at in range(0, len(padded), 64)]
    pk = unit("goodman")
    commands = [do("SHA1", 0, 0, 1 + index) for index in range(len(blocks))]
    state = pk.run(*commands, operands=[0x67452301EFCDAB8998BADCFE10325476C3D2E1F0, *blocks])
    assert state.to_bytes(20) == hashlib.sha1(message).digest()
    assert pk.counts.busy_cycles == 96 * len(blocks)
