"""The 8051's kernels for numbers of any length, held to Python's integers."""

import itertools
import math
import random

import pytest

import openssl
import tandem
from ec2m_support import BYTES, LIBRARY, elements, integer, number, parameters
from ecc_command import Field
from support import FIRMWARE, run_process

CURVES = [*openssl.CURVES, "binary167"]
# The order is that of the firmware's enum.
ROUTINES = ["add", "multiply", "invert", "reduce", "reduce_once", "gf2m_multiply", "gf2m_square"]
IN_ROM = 0x01234567_89ABCDEF
UNTOUCHED = b"\xa5"


@pytest.fixture(scope="module")
def chip(tmp_path_factory):
    image = tmp_path_factory.mktemp("kernels") / "kernels.ihx"
    sources = [FIRMWARE / "ec2m_8051.c", LIBRARY / "number.c", *LIBRARY.glob("mcs51/*.[cs]")]
    built = run_process("build", "mcs51", *sources, "-o", image, "--", "-Werror")
    assert built.status == 0, built.err
    return tandem.Platform("mcs51", firmware=image, set={"limit": "10000 s"})


class Kernels:
    """For one n, or with `degree` one field's low terms."""

    def __init__(self, chip, modulus, degree=None):
        bits = degree or modulus.bit_length()
        self.chip, self.size = chip, 4 * math.ceil((bits + 3) / 32)
        self.cycles = {name: set() for name in ROUTINES}
        chip.call("select", number(modulus), bits, self.size // 4)

    def __call__(self, name, a, b=0):
        result = bytearray(UNTOUCHED * (BYTES + 1))
        call = self.chip.call("apply", ROUTINES.index(name), result, number(a), number(b))
        self.cycles[name].add(call.cycles)
        assert result[self.size :] == UNTOUCHED * (BYTES + 1 - self.size)
        return integer(result[: self.size])

    def varying(self):
        return {name for name, cycles in self.cycles.items() if len(cycles) > 1}


def residues(draw, n, count):
    """Uniform ones, and ones with runs of 0x00 and 0xff, through which carries travel far."""
    for _ in range(count):
        yield draw.randrange(n)
        yield n - 1 - draw.randrange(n // 8)
        runs = (draw.choice([b"\0", b"\xff", b"\1"]) * draw.randint(1, 8) for _ in range(BYTES))
        yield integer(b"".join(runs)) % 2 ** n.bit_length() % n


def check_order(chip, n, edges, count):
    run, draw = Kernels(chip, n), random.Random(n)
    drawn = [*residues(draw, n, count)]
    for a, b in [*itertools.product(edges, edges), *zip(drawn, drawn[3:], strict=False)]:
        assert run("add", a, b) == (a + b) % n, f"{a=:#x} {b=:#x} {n=:#x}"
        assert run("multiply", a, b) == a * b % n, f"{a=:#x} {b=:#x} {n=:#x}"
    for a in edges + drawn:
        if math.gcd(a, n) == 1:
            assert run("invert", a) == pow(a, -1, n), f"{a=:#x} {n=:#x}"
    for a in 0, n - 1, n, 2 * n - 1, 2 * n, 4 * n, 5 * n - 1, 256**run.size - 1:
        assert run("reduce", a) == a - n * min(a // n, 4)
        assert run("reduce_once", a) == a - n * (a >= n)
    assert run.varying() <= {"invert"}


@pytest.mark.parametrize("curve", CURVES)
def test_arithmetic_modulo_a_curves_order(chip, curve):
    n = parameters(curve).order
    top = 1 << n.bit_length() - 1
    check_order(chip, n, [0, 1, 2, 3, 256, 2**64 + 1, n // 2, top - 1, top, n - 256, n - 1], 16)


@pytest.mark.parametrize("length", range(12, BYTES + 1))
def test_arithmetic_modulo_orders_of_every_length(chip, length):
    """Each has the longest tail that Hasse's bound allows, on either side of a power of two."""
    for sign, bits in itertools.product([1, -1], [8 * length - 3, 8 * length - 4 - length % 7]):
        t = bits - (sign > 0)
        n = 2**t + sign * (math.isqrt(2 ** (t + 1)) - 16 | 1)
        check_order(chip, n, [1, n - 1], 2)


def check_field(chip, polynomial, values):
    degree = polynomial.bit_length() - 1
    run = Kernels(chip, polynomial ^ 1 << degree, degree)
    for a, b in [*itertools.pairwise(values), *zip(values, values, strict=True)]:
        assert run("gf2m_multiply", a, b) == Field(polynomial).multiply(a, b), f"{a=:#x} {b=:#x}"
    for a in values:
        assert run("gf2m_square", a) == Field(polynomial).multiply(a, a), f"{a=:#x}"
    assert run.varying() == set()


@pytest.mark.parametrize("curve", CURVES[::2])
def test_a_curves_field(chip, curve):
    field = parameters(curve)
    check_field(chip, field.polynomial, elements(field.degree, 10))


@pytest.mark.parametrize("length", range(12, BYTES + 1))
def test_polynomials_of_every_length(chip, length):
    draw, degree = random.Random(length), 8 * length - 3 - length % 8
    terms = {0, min(95, degree // 2 - 1), *draw.sample(range(40), 3)}
    polynomial = sum(1 << term for term in terms) | 1 << degree
    check_field(chip, polynomial, [2**degree - 1, draw.getrandbits(degree)])


@pytest.mark.parametrize("name", ROUTINES)
def test_a_routine_takes_numbers_from_anywhere_and_bears_interrupts(chip, name):
    curve = parameters("B-409")
    if name.startswith("gf2m"):
        run = Kernels(chip, curve.polynomial ^ 1 << curve.degree, curve.degree)
    else:
        run = Kernels(chip, curve.order)
    a, routine = random.Random(name).randrange(curve.order), ROUTINES.index(name)
    expected = run(name, a, IN_ROM)

    result = number(a)
    chip.call("apply_elsewhere", routine, result)
    assert integer(result) == expected

    result = number()
    assert chip.call("apply_interrupted", routine, result, number(a), number(IN_ROM)).value > 3
    assert integer(result) == expected
