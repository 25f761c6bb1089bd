"""Hankerson's field methods and ways to k·P, and the config that counts their operations."""

import functools
import itertools
from statistics import fmean

import pytest

import openssl
import tandem
from ec2m_support import (
    KOBLITZ,
    Library,
    elements,
    integer,
    number,
    of_order_two,
    point,
    scalars,
)
from manual import Page, follow
from support import numbers
from tandem._studies import hankerson as study

MULTIPLICATIONS = [
    "shift-and-add",
    "right-to-left-comb",
    "left-to-right-comb",
    "window-comb",
    "karatsuba",
]
INVERSIONS = ["euclid", "almost-inverse", "modified-almost-inverse"]
GENERAL = ["binary", "naf", "window-naf", "montgomery", "fixed-comb"]
TAU_ADIC = ["tnaf", "window-tnaf", "fixed-tnaf"]
PAPERS_CURVES = openssl.CURVES[:6]


def methods_on(curves):
    return [(c, m) for c in curves for m in GENERAL + (TAU_ADIC if c in KOBLITZ else [])]


def in_c(prefix, name):
    return prefix + name.replace("-", "_")


PAGE = Page("docs/hankerson.md")


@pytest.fixture(scope="module")
def manuals_program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    follow(PAGE, folder)
    return folder / "mine.elf"


@pytest.fixture(scope="module", params=["arm7tdmi", "rv32"])
def library(request):
    """The library takes long to compile, and two images hold all of it already."""
    if request.param == "arm7tdmi":
        config, image = "hankerson", None
    else:
        config, image = "rv32", request.getfixturevalue("manuals_program")
    return functools.cache(functools.partial(Library, config, image))


@pytest.fixture(scope="module")
def chip():
    return tandem.Platform("hankerson")


@pytest.mark.parametrize("method", MULTIPLICATIONS)
@pytest.mark.parametrize("curve", [*KOBLITZ, "binary167"])
def test_a_field_multiplication_is_polynomial_arithmetic(library, curve, method):
    ec, function = library(curve), in_c("gf2m_", method)
    values = elements(ec.parameters.degree, 4)
    for a, b in itertools.product(values, values):
        assert ec.element_from(function, a, b) == ec.product(a, b)
    a = number(values[-1])
    ec.call(function, ec.field, a, a, a)
    assert integer(a) == ec.product(values[-1], values[-1])


@pytest.mark.parametrize("method", INVERSIONS)
@pytest.mark.parametrize("curve", [*KOBLITZ, "binary167"])
def test_an_inversion_gives_the_reduced_inverse(library, curve, method):
    ec, function = library(curve), in_c("gf2m_", method)
    degree, polynomial = ec.parameters.degree, ec.parameters.polynomial
    assert ec.element_from(function, 0) == 0
    for a in [*elements(degree, 20)[1:], polynomial ^ 1 << degree, polynomial >> 1]:
        inverse = ec.element_from(function, a)
        assert (ec.product(a, inverse), inverse >> degree) == (1, 0)
        assert ec.element_from(function, inverse) == a


def multiplier(ec, method, p):
    base = point(p)
    if method.startswith("fixed-"):
        table = bytearray(16 * len(base))
        ec.call(method.replace("fixed-", "ec_prepare_"), ec.curve, table, base)
        base = table
    return lambda k: ec.point_from(in_c("ec_multiply_", method), base, number(k))


@pytest.mark.parametrize(("curve", "method"), methods_on(openssl.CURVES))
def test_a_product_is_openssls(library, curve, method):
    ec = library(curve)
    n, p = ec.parameters.order, openssl.multiply(curve, 0xC0FFEE)
    times = multiplier(ec, method, p)
    edges = [0, 1, n - 1, 2 ** n.bit_length() - 1] if curve in PAPERS_CURVES else [1]
    for k in edges + scalars(curve, 1):
        assert times(k) == openssl.multiply(curve, k, p), hex(k)


@pytest.mark.parametrize(("curve", "method"), methods_on(["K-163"]))
def test_scalars_whose_last_addition_meets_its_own_point_or_the_opposite(library, curve, method):
    """With a last digit of d, n + 2d adds d·P to d·P, and n adds it to -d·P."""
    ec = library(curve)
    n, times = ec.parameters.order, multiplier(ec, method, ec.parameters.generator)
    for k in [*range(2, 34), *range(n - 14, n + 15, 2)]:
        assert times(k) == openssl.multiply(curve, k), hex(k)


@pytest.mark.parametrize("method", GENERAL)
def test_points_of_small_order_meet_every_special_case(library, method):
    ec = library("K-233")
    for p in None, of_order_two(ec), (1, 0):
        multiples = [None]
        for _ in range(3):
            multiples.append(openssl.add("K-233", multiples[-1], p))
        times = multiplier(ec, method, p)
        for k in [*range(20), *scalars("K-233", 3)]:
            assert times(k) == multiples[k % 4], (p, k)


@pytest.mark.parametrize("method", TAU_ADIC)
@pytest.mark.parametrize("curve", ["K-163", "K-233"])
def test_tau_adic_methods_use_every_digit_rightly(library, curve, method):
    ec = library(curve)
    times = multiplier(ec, method, ec.parameters.generator)
    for k in [*range(64), *scalars(curve, 8)]:
        assert times(k) == openssl.multiply(curve, k), hex(k)
    assert multiplier(ec, method, None)(scalars(curve, 1)[0]) is None


def test_a_sum_takes_its_own_point_and_the_opposite(library):
    ec, total = library("B-163"), bytearray(3 * len(number()))
    for k, negative, expected in (1, 0, 1), (1, 0, 2), (2, 0, 4), (4, 1, 0), (0, 0, 0), (3, 1, -3):
        ec.call("ec_sum_add", ec.curve, total, point(openssl.multiply("B-163", k)), negative)
        assert ec.point_from("ec_sum_to_affine", total) == openssl.multiply(
            "B-163", expected % openssl.N
        )


@pytest.mark.parametrize(("curve", "method"), methods_on(["B-163", "K-283"]))
def test_the_config_gives_openssls_point(chip, curve, method):
    (k,) = scalars(curve, 1)
    outputs = numbers(chip.run({"curve": curve, "method": method, "k": k}))
    assert (outputs["x"], outputs["y"]) == openssl.multiply(curve, k)


@pytest.mark.parametrize(
    ("choice", "name"),
    [("multiplication", name) for name in MULTIPLICATIONS]
    + [("inversion", name) for name in INVERSIONS],
)
def test_a_chosen_field_method_does_all_that_is_counted(choice, name):
    function = in_c("gf2m_", name)
    result = tandem.Platform("hankerson", regions=function).run(
        {choice: name, "method": "window-naf", "k": 1234567}
    )
    outputs = numbers(result)
    assert (outputs["x"], outputs["y"]) == openssl.multiply("B-163", 1234567)
    assert result.regions[function].count == outputs[f"{choice}s"]


@pytest.mark.parametrize(
    ("method", "counts"),
    [
        # 0b10111 takes 4 doublings and 3 additions, and as 32 - 8 - 1 it takes 5 and 2.
        ("binary", (4 * 4 + 3 * 9 + 2, 4 * 5 + 3 * 4 + 1, 1, 3, 4)),
        ("naf", (5 * 4 + 2 * 9 + 2, 5 * 5 + 2 * 4 + 1, 1, 2, 5)),
        # As 16 + 7, after one doubling and three additions in affine coordinates.
        ("window-naf", (4 * 2 + 4 * 4 + 9 + 2, 4 + 4 * 5 + 4 + 1, 5, 3 + 1, 1 + 4)),
        ("montgomery", (4 * 6 + 10, 2 + 4 * 5 + 1, 1, 4, 5)),
        ("fixed-comb", (4 * 4 + 3 * 9 + 2, 4 * 5 + 3 * 4 + 1, 1, 3, 4)),
    ],
)
def test_the_counts_for_a_short_scalar_are_the_formulas(chip, method, counts):
    outputs = numbers(chip.run({"method": method, "k": 0b10111}))
    names = "multiplications", "squarings", "inversions", "additions", "doublings"
    assert tuple(outputs[name] for name in names) == counts
    table = [3 * (41 * 4 + 2) + 11 * 2, 3 * (41 * 5 + 1) + 11, 3 + 11, 11, 3 * 41]
    assert outputs["precomputation"] == (table if method == "fixed-comb" else [0] * 5)


@pytest.mark.parametrize("degree", [233, 283])
def test_the_larger_fields_keep_the_order_of_table_8(chip, degree):
    @functools.cache
    def cycles(method):
        curve = f"{'K' if method in TAU_ADIC else 'B'}-{degree}"
        runs = (chip.run({"curve": curve, "method": method, "k": k}) for k in scalars(curve, 3))
        return fmean(run.regions.multiply.cycles for run in runs)

    for slower, faster in study.SLOWER_AND_FASTER:
        assert cycles(slower) > cycles(faster)


def test_the_study_refuses_methods_that_disagree(chip):
    runs = {"binary": [chip.run({"k": 2})], "naf": [chip.run({"k": 3})]}
    with pytest.raises(tandem.Error, match="different points by naf and by binary"):
        study.require_agreement(runs)


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"curve": "P-256"}, "curve must be binary167, B-163, K-163"),
        ({"method": "ladder"}, "method must be binary, naf, "),
        ({"method": "tnaf"}, "method tnaf needs a Koblitz curve, which B-163 is not"),
        ({"multiplication": ""}, "window-comb or karatsuba"),
        ({"inversion": "fermat"}, "inversion must be euclid, "),
        ({"k": 0}, "k must be from 1 to n - 1"),
        ({"k": openssl.N}, f"B-163 has n = 0x{openssl.N:042x}\n"),
        ({"k": 2**192 + 1}, "k must be from 1 to n - 1"),
        ({"k": 0, "curve": "K-233"}, f"n = {openssl.parameters('K-233').order:#x}\n"),
    ],
)
def test_a_bad_input_is_refused_with_the_choices(chip, inputs, message):
    result = chip.run(inputs)
    assert result.exit_code == 1
    assert message in result.console


def test_the_manual_shows_openssls_x():
    assert f"{openssl.multiply('K-233', 2000)[0]:064x}" in PAGE.text
