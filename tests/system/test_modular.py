"""sw/crypto/modular against Python's integers."""

import math
import random

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import tandem
from modular_support import ENGINES, SPECIAL, UNITS, complaint
from support import ROOT, numbers

BASE = 0x4002_0000
COMMON = ["natural.c", "natural_divide.c", "natural_invert.c", "natural_shift.c", "montgomery.c"]
COMMON += [
    "modular.c",
    "power.c",
    "constants.c",
    "prepare.c",
    "unit.c",
    "../../apps/common/modular.c",
]
KERNELS = {
    "assembly": ["arm7tdmi/natural.S"],
    "portable": ["natural_add.c", "natural_multiply.c", "montgomery_clear.c"],
}
LENGTHS = [8, 31, 32, 33, 65, 127, 160, 255, 256, 521]
# Such words make carries run, and make Knuth's estimate too large.
WORDS = st.sampled_from([0, 1, 2**31 - 1, 2**31, 2**32 - 2, 2**32 - 1]) | st.integers(0, 2**32 - 1)
NUMBERS = st.lists(WORDS, min_size=1, max_size=11).map(
    lambda words: sum(word << 32 * index for index, word in enumerate(words))
)


def image(build, kernels):
    sources = (str(ROOT / "sw/crypto/modular" / name) for name in COMMON + KERNELS[kernels])
    return build("modular.c", *sources)


def buffer(number=0, words=64):
    return bytearray(number.to_bytes(4 * words, "little"))


def value(data):
    return int.from_bytes(data, "little")


def words_of(*values):
    return max(1, (max(values).bit_length() + 31) // 32)


class Rings:
    def __init__(self, build, settings):
        self.unit = BASE if settings else 0
        unit = {"pk": {"type": "pk.savas", "base": BASE}, **settings} if settings else {}
        self.chip = tandem.Platform("arm7tdmi", firmware=image(build, "assembly"), set=unit)

    def prepare(self, modulus, ring=0):
        return self.chip.call("prepare", ring, self.unit, buffer(modulus)).value

    def difference_of_squares(self, a, b, ring=0):
        result = buffer()
        self.chip.call("difference_of_squares", ring, result, buffer(a), buffer(b))
        return value(result)

    def power(self, base, exponent, ring=0):
        result = buffer(base)
        self.chip.call("power", ring, result, buffer(exponent))
        return value(result)

    def power_pair(self, bases, exponents):
        first, second = map(buffer, bases)
        self.chip.call("power_pair", first, buffer(exponents[0]), second, buffer(exponents[1]))
        return [value(first), value(second)]


@pytest.fixture(scope="module", params=KERNELS)
def core(build, request):
    return tandem.Platform("arm7tdmi", firmware=image(build, request.param))


@pytest.fixture(scope="module", params=ENGINES)
def rings(build, request):
    return Rings(build, UNITS.get(request.param))


def odd_number(source, bits):
    return source.getrandbits(bits) | 1 << (bits - 1) | 1


@given(a=NUMBERS, b=NUMBERS)
def test_sums_and_products(core, a, b):
    words = words_of(a, b)
    for function, expected in ("natural_add", a + b), ("natural_subtract", a - b):
        result = buffer(a, words)
        carry = core.call(function, result, result, buffer(b, words), words).value
        assert (carry, value(result)) == (abs(expected >> 32 * words), expected % 2 ** (32 * words))
    product = bytearray(b"\xff" * 4 * (words_of(a) + words_of(b)))
    core.call("natural_multiply", product, buffer(a), words_of(a), buffer(b), words_of(b))
    assert value(product) == a * b


@given(a=NUMBERS, b=NUMBERS.filter(bool))
@example(a=2**127 - 2**95, b=2**95 + 1)
@example(a=2**96 - 2**65, b=2**63 + 2**32 - 1)
@example(a=2**4096, b=2**2047 + 1)
def test_division(core, a, b):
    a_words, b_words = words_of(a), words_of(b) + 1
    quotient, remainder = buffer(0, a_words), buffer(0, b_words)
    operands = buffer(a, a_words), a_words, buffer(b, b_words), b_words
    core.call("natural_divide", quotient, remainder, *operands)
    assert (value(quotient), value(remainder)) == divmod(a, b)


@given(a=NUMBERS, modulus=NUMBERS.map(lambda number: number | 3))
@example(a=2**200, modulus=2**255 - 19)
@example(a=6, modulus=15)
def test_inversion(core, a, modulus):
    a %= modulus
    result = buffer(a)
    found = core.call("natural_invert", result, result, buffer(modulus), words_of(modulus)).value
    assert found == (math.gcd(a, modulus) == 1)
    assert not found or value(result) == pow(a, -1, modulus)


@given(a=NUMBERS, b=NUMBERS, modulus=NUMBERS.map(lambda number: number | 3))
@example(a=3, b=5, modulus=15)
@example(a=2**2048 - 2, b=2**2048 - 2, modulus=2**2048 - 1)
def test_montgomerys_product(core, a, b, modulus):
    words, result = words_of(modulus), buffer()
    operands = (buffer(each) for each in (a % modulus, b % modulus, modulus))
    core.call("montgomery_multiply", result, *operands, pow(-modulus, -1, 2**32), words)
    assert value(result) == a * b * pow(2, -32 * words, modulus) % modulus


def test_products_at_odd_lengths_and_boundaries(rings):
    source = random.Random(1)
    for bits in [*LENGTHS, 1023, 1024]:
        for modulus in odd_number(source, bits), 2**bits - 1, 2 ** (bits - 1) + 1:
            assert rings.prepare(modulus)
            drawn = source.randrange(modulus), source.randrange(modulus)
            for a, b in drawn, (modulus - 1, 0), (1, modulus - 1), (modulus - 2, modulus - 1):
                assert rings.difference_of_squares(a, b) == (a * a - b * b) % modulus


def test_powers_by_every_window(rings):
    source = random.Random(2)
    for bits in 33, 250:
        modulus = odd_number(source, bits)
        assert rings.prepare(modulus)
        for exponent in 0, 1, 2, 65537, 2**40, 2**70 - 1, source.getrandbits(260):
            base = source.randrange(modulus)
            assert rings.power(base, exponent) == pow(base, exponent, modulus)
        assert [rings.power(base, 3) for base in (0, 1, modulus - 1)] == [0, 1, modulus - 1]


@pytest.mark.parametrize("lengths", [(96, 96), (130, 63), (64, 65), (600, 600)])
def test_two_rings_take_turns_and_pair(rings, lengths):
    source = random.Random(3)
    moduli = [odd_number(source, bits) for bits in lengths]
    bases = [source.randrange(modulus) for modulus in moduli]
    assert all(rings.prepare(modulus, ring) for ring, modulus in enumerate(moduli))
    for exponents in (source.getrandbits(40), 5), (0, 6):
        assert rings.power_pair(bases, exponents) == list(map(pow, bases, exponents, moduli))
        for ring in 1, 0:
            assert rings.power(bases[ring], 2, ring) == bases[ring] ** 2 % moduli[ring]


@pytest.mark.parametrize(
    ("settings", "fits", "misfit"),
    [
        ({"pk.type": "pk.mersenne"}, 2**127 - 1, 2**127 - 3),
        (SPECIAL, 2**200 + 2**64 + 1, 2**200 + 5),
        ({"pk.max_length": 100}, 2**100 - 3, 2**100 + 1),
        ({"pk.max_length": 2048}, 2**2048 - 5, None),
        ({"pk.type": "pk.grossschaedl", "pk.max_length": 2048}, 2**2047 + 7, None),
        ({"pk.type": "pk.x25519"}, None, 2**255 - 19),
    ],
    ids=["mersenne", "special", "short", "longest", "longest Barrett", "no products"],
)
def test_a_modulus_that_the_unit_refuses_works_in_software(build, settings, fits, misfit):
    rings = Rings(build, settings)
    for modulus in filter(None, (misfit, fits)):
        assert rings.prepare(modulus) == (modulus == fits)
        assert rings.power(modulus // 3, 1000) == pow(modulus // 3, 1000, modulus)


def test_an_exponent_longer_than_the_unit_takes_products(build):
    rings = Rings(build, {"pk.type": "pk.kato", "pk.max_length": 64})
    assert rings.prepare(2**61 - 1)
    assert rings.power(3, 3**100) == pow(3, 3**100, 2**61 - 1)


@pytest.mark.parametrize(
    ("config", "base", "output"),
    [
        ("rsa", BASE, "signature"),
        ("ecdsa-p256", BASE, "s"),
        ("x25519", BASE, "result"),
        ("joye", 0xC000, "prime"),
    ],
)
def test_an_alarm_ends_the_run_without_a_result(config, base, output):
    # STATUS has ALARM, MAX_LENGTH is 1024, and OPERATIONS has MULTIPLY and POWER.
    values = {"0x04": 8, "0x14": 1024, "0x28": 0b1010}
    alarmed = {"type": "peripheral.stub", "base": base, "size": 0x2000, "values": values}
    chip = tandem.Platform(config, set={"pk.irq": None, "pk": alarmed})
    assert "residue check failed" in complaint(chip)
    assert numbers(chip.run())[output] == 0
