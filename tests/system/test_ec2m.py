"""Numbers, fields, points and recodings of sw/crypto/ec2m, held to OpenSSL and to Python."""

import functools
import itertools
import random
import struct

import pytest

import openssl
import tandem
from ec2m_support import (
    BINARY167,
    BYTES,
    CORES,
    KOBLITZ,
    LIBRARY,
    Library,
    elements,
    integer,
    number,
    of_order_two,
    point,
    scalars,
)
from support import FIRMWARE, numbers, run_process

FILES = "number curve recode tau gf2m_add gf2m_multiply gf2m_square gf2m_reduce gf2m_invert"
FILES += " point_add point_check point_ladder"
SOURCES = [str(LIBRARY / f"{name}.c") for name in FILES.split()]
CURVES = [*openssl.CURVES, "binary167"]


@pytest.fixture(scope="module", params=CORES)
def library(build, request):
    image = build("int main(void) { return 0; }", *SOURCES, config=request.param)
    return functools.cache(functools.partial(Library, request.param, image))


@pytest.fixture(scope="module")
def on_the_8051(tmp_path_factory):
    """The outputs for a curve and k, computed once for both cores."""
    image = tmp_path_factory.mktemp("mcs51") / "ec2m.ihx"
    program = FIRMWARE / "ec2m_portable_8051.c"
    built = run_process("build", "mcs51", program, *SOURCES, "-o", image, "--", "-Werror")
    assert built.status == 0, built.err
    settings = {"outputs": ["x", "y", "on_curve", "naf", "tau_naf"], "limit": "500 s"}
    chip = tandem.Platform("mcs51", firmware=image, set=settings)
    return functools.cache(lambda curve, k: numbers(chip.run({"curve_name": curve, "k": k})))


@pytest.mark.parametrize("curve", CURVES)
def test_the_table_holds_openssls_curves(library, curve):
    ec = library(curve)
    _, _, koblitz, a, cofactor, order_bits, *arrays = struct.unpack(
        "<II?BBx5I", ec.chip.read(ec.curve, 32)
    )
    degree, words, low_terms = struct.unpack("<3I", ec.chip.read(ec.field, 12))
    low, b, gx, gy, order = (integer(ec.chip.read(at, 4 * words)) for at in [low_terms, *arrays])
    assert (degree, 1 << degree | low, a, b, (gx, gy), order, cofactor) == ec.parameters
    assert (koblitz, order_bits, 4 * words) == (curve in KOBLITZ, order.bit_length(), ec.size)
    assert ec.point_from("ec_generator") == (gx, gy)


@pytest.mark.parametrize("name", ["", "B-16", "B-1633", "b-163"])
def test_an_unknown_curve_is_null(library, name):
    assert library("B-163").call("ec_find_curve", name) == 0


@pytest.mark.parametrize("words", [1, 6, 18])
def test_numbers_are_pythons(library, words):
    call, top, draw = library("B-163").call, 2 ** (32 * words), random.Random(words)
    values = [0, 1, top - 1, top // 2, 2**32 - 1, *(draw.randrange(top) for _ in range(5))]
    for a, b in itertools.product(values, values):
        result = number(a)
        assert call("number_add", result, result, number(b), words) * top + integer(result) == a + b
        borrow = call("number_subtract", result, number(a), number(b), words)
        assert integer(result) - borrow * top == a - b
        assert call("number_compare", number(a), number(b), words) == (a > b) - (a < b)
        product = bytearray(b"\xff" * (4 * words + BYTES))
        call("number_multiply", product, number(a), words, number(b), 18)
        assert integer(product) == a * b
    for a, places in itertools.product(values, [0, 1, 31, 32, 33, 32 * words - 1, 1000]):
        result = number(a)
        call("number_shift_right", result, result, places, words)
        assert integer(result) == a >> places
        assert call("number_bits", result, words) == (a >> places).bit_length()
    for a, length in itertools.product(values, [1, 4 * words - 1, 4 * words + 3]):
        text, result = bytearray(length), number()
        call("number_to_bytes", text, length, number(a), words)
        assert int.from_bytes(text, "big") == a % 256**length
        assert call("number_from_bytes", result, words, text, length)
        assert integer(result) == a % 256**length
    assert not call("number_from_bytes", number(), words, b"\1" + bytes(4 * words), 4 * words + 1)


@pytest.mark.parametrize("curve", [*KOBLITZ, "binary167"])
def test_the_field_is_polynomial_arithmetic(library, curve):
    ec = library(curve)
    values = elements(ec.parameters.degree, 8)
    for a, b in itertools.product(values, values):
        assert ec.element_from("gf2m_add", a, b) == a ^ b
        assert ec.element_from("gf2m_multiply", a, b) == ec.product(a, b)
    for a in values:
        assert ec.element_from("gf2m_square", a) == ec.product(a, a)
        assert ec.product(a, ec.element_from("gf2m_invert", a)) == (a != 0)
    assert ec.element_from("gf2m_invert", 0) == 0


@pytest.mark.parametrize("curve", openssl.CURVES)
def test_affine_sums_are_openssls(library, curve):
    ec = library(curve)
    multiples = [0, 1, 2, ec.parameters.order - 1, *scalars(curve, 1)]
    points = [of_order_two(ec), *(openssl.multiply(curve, k) for k in multiples)]
    for p, q in itertools.product(points, points):
        assert ec.point_from("ec_add", point(p), point(q)) == openssl.add(curve, p, q)
    for p in points:
        assert ec.point_from("ec_double", point(p)) == openssl.add(curve, p, p)
        assert openssl.add(curve, p, ec.point_from("ec_negate", point(p))) is None
        assert ec.call("ec_is_on_curve", ec.curve, point(p))
    x, y = ec.parameters.generator
    for wrong in (x ^ 1, y), (x, y ^ 1), (x, y ^ ec.parameters.polynomial), (0, 0):
        assert not ec.call("ec_is_on_curve", ec.curve, point(wrong))


@pytest.mark.parametrize("curve", openssl.CURVES)
def test_the_ladder_is_openssls(library, curve):
    ec = library(curve)
    n, g = ec.parameters.order, ec.parameters.generator
    for k, steps in (0, 0), (0, 3), (1, 9), (0x1F2, 4):
        expected = openssl.multiply(curve, k % 2**steps)
        assert ec.point_from("ec_ladder", point(g), number(k), steps) == expected
    for k in n - 1, n, *scalars(curve, 1):
        product = ec.point_from("ec_ladder", point(g), number(k), n.bit_length())
        assert product == openssl.multiply(curve, k)
    for p, k in itertools.product([None, of_order_two(ec)], range(4)):
        assert ec.point_from("ec_ladder", point(p), number(k), 3) == (p if k % 2 else None)


def test_the_ladder_gives_the_known_multiples_on_binary167(library):
    ec = library("binary167")
    for known in BINARY167["multiples"]:
        k, x, y = (int(known[name], 16) for name in "kxy")
        assert ec.point_from("ec_ladder", point(ec.parameters.generator), number(k), 167) == (x, y)


def recode(ec, function, k):
    buffer = bytearray(b"\xff" * (2 * BYTES + 4))
    ec.call(function, ec.curve, buffer, number(k))
    nonzero, negative, length = map(integer, struct.unpack(f"{BYTES}s{BYTES}s4s", buffer))
    assert (nonzero & nonzero >> 1, negative & ~nonzero, nonzero.bit_length()) == (0, 0, length)
    return [(nonzero >> i & 1) - 2 * (negative >> i & 1) for i in range(length)]


def edge_scalars(ec):
    n = ec.parameters.order
    ones = 2 ** n.bit_length() - 1
    return [0, 1, 2, 3, n - 1, n, n + 1, n // 2, ones, ones // 3, ones ^ ones // 3]


@pytest.mark.parametrize("curve", CURVES)
def test_a_naf_sums_to_its_scalar(library, curve):
    ec = library(curve)
    for k in edge_scalars(ec) + scalars(curve, 30):
        assert sum(digit << i for i, digit in enumerate(recode(ec, "ec_naf", k))) == k


def in_z_tau(digits, mu):
    r0 = r1 = 0
    for digit in reversed(digits):
        r0, r1 = digit - 2 * r1, r0 + mu * r1
    return r0, r1


@pytest.mark.parametrize("curve", KOBLITZ)
def test_a_tau_naf_is_the_least_remainder_modulo_delta(library, curve):
    """Algorithm 19 as printed gives the right k·P, but too large a norm for 1 scalar in 70."""
    ec = library(curve)
    m, n, mu = ec.parameters.degree, ec.parameters.order, 2 * ec.parameters.a - 1
    d0, d1 = in_z_tau([1] * m, mu)
    tau = -d0 * pow(d1, -1, n) % n
    x, y = ec.parameters.generator
    assert openssl.multiply(curve, tau) == tuple(ec.element_from("gf2m_square", c) for c in (x, y))

    def norm(r0, r1):
        return r0 * r0 + mu * r0 * r1 + 2 * r1 * r1

    neighbours = [(d0, d1), (-2 * d1, d0 + mu * d1), (-2 * d1 - mu * d0, d0)]  # 1, tau, tau - mu
    for k in edge_scalars(ec) + scalars(curve, 400):
        digits = recode(ec, "ec_tau_naf", k)
        r0, r1 = in_z_tau(digits, mu)
        assert (r0 + r1 * tau - k) % n == 0
        assert 7 * norm(r0, r1) <= 4 * n
        assert len(digits) <= m + 4
        nearest = min(norm(r0 + s * a, r1 + s * b) for a, b in neighbours for s in (1, -1))
        assert norm(r0, r1) <= nearest + (n >> 24)


@pytest.mark.parametrize("curve", ["K-163", "K-233"])
def test_the_8051_computes_the_same(library, on_the_8051, curve):
    ec = library(curve)
    (k,) = scalars(curve, 1)
    found = on_the_8051(curve, k)
    assert (found["x"], found["y"]) == openssl.multiply(curve, 2 * (k % 32 + 1))
    assert found["on_curve"] == 1
    for name in "naf", "tau_naf":
        digits = recode(ec, f"ec_{name}", k)
        assert found[name] == sum(1 << i for i, digit in enumerate(digits) if digit < 0)
