"""The config `no-precomputation`, and the firmware's figures for the studies of units."""

import random

import pytest

import tandem
from modular_support import complaint, run
from tandem._studies import _arm_montgomery, _no_precomputation
from tandem._studies._no_precomputation import BINARY_SETS, INTEGER_SETS, draw_case, is_product

P256 = 2**256 - 2**224 + 2**192 + 2**96 - 1


@pytest.fixture(scope="module")
def chip():
    return tandem.Platform("no-precomputation")


def check(chip, name, case):
    made = run(chip, set=name, **case)
    assert is_product(name, case, made["product"]), case
    assert not is_product(name, case, made["product"] ^ 1)
    assert made["subtractions"] <= (3 if name in ("S6", "S7") else 1)
    return made


@pytest.mark.parametrize("name", INTEGER_SETS)
@pytest.mark.parametrize("digit_bits", [1, 2, 8, 32])
def test_integers_with_even_and_odd_digits(chip, name, digit_bits):
    source, radix = random.Random(digit_bits), 2**digit_bits
    for digits in 3, 4, 7, 31, 32, 33, 2048 // digit_bits - 1, 2048 // digit_bits:
        case = draw_case(source, name, digits, digit_bits)
        modulus = case["modulus"]
        check(chip, name, {**case, "a": 0})
        check(chip, name, {**case, "a": modulus - 1, "b": modulus - 1})
        if name in ("S8", "S9"):
            constant = pow(-modulus, -1, radix**digits)
        else:
            constant = radix ** (2 * (digits - (name == "S6"))) // modulus
        assert check(chip, name, case)["constant"] == constant


@pytest.mark.parametrize("name", BINARY_SETS)
def test_polynomials_of_even_and_odd_degree(chip, name):
    source = random.Random(0)
    for degree in 1, 2, 31, 32, 33, 64, 163, 256, 2047:
        case = draw_case(source, name, degree)
        check(chip, name, case)
        middle = 1 << (degree + (name == "F4")) // 2
        ones = 2**degree - 1
        check(chip, name, {"modulus": case["modulus"] | middle, "a": ones, "b": ones})


@pytest.mark.parametrize(
    "prime",
    [
        2**192 - 2**64 - 1,
        2**224 - 2**96 + 1,
        2**255 - 19,
        2**384 - 2**128 - 2**96 + 2**32 - 1,
        2**521 - 1,
    ],
    ids=int.bit_length,
)
def test_standard_primes_are_in_s7(chip, prime):
    check(chip, "S7", {"digit_bits": 1, "modulus": prime, "a": prime // 3, "b": prime - 2})


@pytest.mark.parametrize(
    ("inputs", "rule"),
    [
        ({"modulus": P256}, "in this set"),
        ({"modulus": 2**16 - 2**8}, "in this set"),
        ({"set": "S6", "modulus": 2**16 + 2**8}, "in this set"),
        # In S8 as the thesis prints it.
        ({"set": "S8", "digit_bits": 8, "modulus": 2**55 + 2**24 + 1}, "in this set"),
        ({"set": "S9"}, "in this set"),
        ({"set": "F3", "modulus": 2**9 + 2**5 + 1}, "in this set"),
        ({"set": "F4", "modulus": 2**9 + 2**4 + 1}, "in this set"),
        ({"set": "F4", "modulus": 2**9 + 2**5}, "in this set"),
        ({"set": "F3", "modulus": 0b10011, "a": 16, "b": 1}, "lower degree"),
        ({"b": 2**255 - 19}, "below modulus"),
        ({"modulus": 1}, "above 1"),
        ({"digit_bits": 0}, "digit_bits must be"),
        ({"digit_bits": 64}, "digit_bits must be"),
        ({"set": "S5"}, "set must be"),
    ],
)
def test_bad_inputs(chip, inputs, rule):
    assert rule in complaint(chip, **inputs)


def test_its_figures_are_ok():
    figures = list(_no_precomputation.figures())
    assert len(figures) == 7
    assert all(figure.ok for figure in figures)


def test_montgomerys_product_takes_about_the_square_of_its_length():
    assert _arm_montgomery.cycles(1024) / _arm_montgomery.cycles(512) == pytest.approx(4, rel=0.1)
