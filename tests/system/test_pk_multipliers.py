"""Products and powers on the public-key units, against Python's integers."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pk_support import (
    GF_MULTIPLY,
    GF_SHIFT,
    MULTIPLY,
    MULTIPLY_MANY,
    POWER,
    POWER_PAIR,
    SHIFT,
    Unit,
    below,
    command,
    gf_product,
    moduli,
    uniform,
    unit,
)
from tandem._studies._commands import GF_SQUARE

ARITHMETIC = st.sampled_from(["host", "stepped"])
LENGTHS = st.sampled_from([8, 31, 32, 33, 64, 65, 163, 256, 521, 1024]) | st.integers(8, 300)
PRODUCT = command(MULTIPLY, 2, 0, 1)
DATAPATHS = ["short-path", "few-cycles", "single"]


def check_product(pk, data, modulus):
    a, b = data.draw(below(modulus)), data.draw(below(modulus))
    product = pk.run(PRODUCT, moduli=[modulus], operands=[a, b])
    assert product < modulus
    assert (product << pk.register(SHIFT)) % modulus == a * b % modulus
    assert pk.counts.get("alarms", 0) == 0


@given(st.data(), LENGTHS, st.sampled_from([1, 5, 32, 64]), st.sampled_from([1, 7, 40]), ARITHMETIC)
def test_savas_in_both_fields_and_by_the_papers_formula(data, bits, word, stages, arithmetic):
    pk = unit("savas", word=word, stages=stages, arithmetic=arithmetic, check=15)
    modulus = data.draw(moduli(bits))
    check_product(pk, data, modulus)
    words, rounds = math.ceil((bits + 1) / word), math.ceil((bits + 1) / stages)
    stalled = rounds * (words + 1)
    flowing = 2 * stages * (rounds - 1) + words + 1
    cycles = (flowing if words + 1 < 2 * stages else stalled) + 2 * (stages - 1)
    assert pk.counts.product_cycles == cycles

    a, b = data.draw(below(1 << bits)), data.draw(below(1 << bits))
    product = pk.run(command(GF_MULTIPLY, 2, 0, 1), moduli=[modulus], operands=[a, b])
    field = 1 << bits | modulus
    assert gf_product(product, 1 << pk.register(GF_SHIFT), field) == gf_product(a, b, field)
    assert pk.counts.product_cycles == cycles


def test_savas_subtracts_a_sum_that_equals_the_modulus():
    assert Unit("savas").run(PRODUCT, moduli=[15], operands=[3, 5]) == 0


@settings(max_examples=300)
@given(
    st.data(),
    LENGTHS,
    st.sampled_from(["montgomery", "barrett", "bipartite", "tripartite"]),
    st.sampled_from([2, 8, 19, 32, 64]),
    st.sampled_from(["always", "as-needed"]),
)
def test_knezevic_for_any_modulus(data, bits, method, digit, correction):
    datapath = "single" if method == "tripartite" else data.draw(st.sampled_from(DATAPATHS))
    pk = unit(
        "knezevic", method=method, datapath=datapath, digit=digit, correction=correction, check=255
    )
    check_product(pk, data, data.draw(moduli(bits, odd=method != "barrett")))

    d = math.ceil(bits / digit)
    turns = d if method in ("montgomery", "barrett") else math.ceil(d / 2)
    if datapath == "single":
        cycles = turns * ((turns if method == "tripartite" else d) + 1 + d)
    else:
        cycles = d + 1 + turns * (d + (3 if datapath == "short-path" else 2))
    assert pk.counts.product_cycles == cycles


def special_moduli(method, bits, digit):
    """The first and last of each of the thesis's sets, and the nearest outside."""
    top, radix = 1 << bits, 1 << digit
    s1, s2 = top - top // (8 * radix + 1), top // 2 + top // 2 // (16 * radix - 1)
    if method == "barrett":
        return [s1, top - 1, top // 2 + 1, s2], [s1 - 1, s2 + 1, top // 2]
    if method == "montgomery":
        return [top // 2 + 1, top - radix + 1, top // 2 + radix - 1, top - 1], [top - 3]
    s5 = s1 | radix - 1
    return [s5, top - 1], [s5 - radix, top - 3, top - radix + 1]


@settings(max_examples=300)
@given(
    st.data(),
    st.sampled_from([136, 192, 255, 521]),
    st.sampled_from(["montgomery", "barrett", "bipartite"]),
    st.sampled_from([3, 16, 32, 64]),
)
def test_knezevic_at_the_edges_of_the_special_sets(data, bits, method, digit):
    pk = unit("knezevic", method=method, datapath="special", digit=digit, check=255)
    inside, outside = special_moduli(method, bits, digit)
    check_product(pk, data, data.draw(st.sampled_from(inside)))
    refused = data.draw(st.sampled_from(outside))
    assert pk.try_run(PRODUCT, moduli=[refused]).cause == "modulus"


def test_only_a_correction_that_is_made_as_needed_shows_in_the_time():
    def times(correction):
        pk = Unit("knezevic", correction=correction)
        modulus = 2**64 - 59
        cases = [[pow(3, n, modulus), pow(5, n, modulus)] for n in range(50, 80)]
        return {pk.try_run(PRODUCT, moduli=[modulus], operands=c).counts.busy_cycles for c in cases}

    assert (len(times("always")), len(times("as-needed"))) == (1, 2)


EXPONENTIATORS = [
    ("grossschaedl", {"word": 16, "check": 255}),
    ("grossschaedl", {"word": 5, "pipeline_cycles": 0}),
    ("grossschaedl", {"word": 64}),
    *(
        ("kato", {"circuit": circuit, "idle": idle})
        for circuit in ("shared", "right-to-left", "left-to-right")
        for idle in ("rest", "dummy")
    ),
]


@pytest.mark.parametrize(("kind", "changes"), EXPONENTIATORS, ids=str)
@settings(max_examples=25)
@given(st.data(), st.integers(2, 200) | st.just(512), st.integers(1, 40))
def test_powers_alone_and_in_pairs_stepped_or_not(kind, changes, data, bits, exponent_bits):
    both = [data.draw(moduli(bits, odd=False)) for _ in range(2)]
    bases = [data.draw(below(modulus)) for modulus in both]
    exponents = [data.draw(below(1 << exponent_bits)) for _ in both]
    powers = [pow(*each) for each in zip(bases, exponents, both, strict=True)]
    inputs = {"moduli": both, "operands": bases, "exponents": exponents}
    counts = []
    for arithmetic in ("host", "stepped"):
        pk = unit(kind, arithmetic=arithmetic, **changes)
        check_product(pk, data, both[0])
        assert pk.run(command(POWER, 3), exponent_length=exponent_bits, **inputs) == powers[0]
        pk.run(command(POWER_PAIR, 1), exponent_length=exponent_bits, **inputs)
        assert [pk.operand(1), pk.operand(2)] == powers
        counts.append(pk.counts.to_dict())
    assert counts[0] == counts[1]


@pytest.mark.parametrize(
    ("kind", "changes"),
    [("kato", {}), ("goodman", {}), ("grossschaedl", {}), ("grossschaedl", {"word": 63})],
)
@settings(max_examples=3)
@given(st.data())
def test_powers_as_long_as_the_registers(kind, changes, data):
    bits = 2048
    modulus, exponent = data.draw(moduli(bits)), data.draw(uniform(1, 2**bits - 1))
    base = data.draw(uniform(2, modulus - 1))
    inputs = {
        "moduli": [modulus],
        "operands": [base, pow(4, bits, modulus)],
        "exponents": [exponent],
    }
    assert unit(kind, max_length=bits, **changes).run(command(POWER, b=1), **inputs) == pow(
        base, exponent, modulus
    )


def test_grossschaedl_corrects_a_last_product_that_is_too_large():
    # Barrett's quotient falls short where the true one is only just whole.
    modulus = 3 * (2**1022 + 1)
    assert Unit("grossschaedl").run(PRODUCT, moduli=[modulus], operands=[3, modulus // 3]) == 0


@given(st.data(), st.sampled_from([13, 61, 64, 127, 521]), st.sampled_from([8, 17, 32]), ARITHMETIC)
def test_mersenne_products_follow_each_other_by_a_cycle(data, p, tile, arithmetic):
    pk = unit("mersenne", p=p, tile_b=tile, arithmetic=arithmetic)
    modulus = 2**p - 1
    check_product(pk, data, modulus)
    latency = pk.counts.busy_cycles
    assert latency == 1 + math.ceil(math.log2(pk.counts.rows)) + 2

    count = data.draw(st.integers(1, 8))
    operands = [data.draw(below(modulus + 1)) for _ in range(16)]
    pk.run(command(MULTIPLY_MANY, 0, 0, 8, count), moduli=[modulus], operands=operands)
    for i in range(count):
        assert pk.operand(i) == operands[i] * operands[8 + i] % modulus
    assert pk.counts.busy_cycles == latency + count - 1


def wu_products(pk, m, k, a, b):
    inputs = {"length": m, "moduli": [1 << k | 1], "operands": [a, b]}
    square = pk.run(command(GF_MULTIPLY, 2, 0, 1), command(GF_SQUARE, 3, 0), **inputs)
    field = 1 << m | 1 << k | 1
    assert gf_product(pk.operand(2), 1 << k, field) == gf_product(a, b, field)
    assert gf_product(square, 1 << k, field) == gf_product(a, a, field)
    assert pk.counts.busy_cycles == 2


def test_wu_on_all_of_a_small_field():
    pk = Unit("wu", m=4, k=3)
    for a in range(16):
        for b in range(16):
            wu_products(pk, 4, 3, a, b)


@given(st.data(), st.integers(2, 70) | st.just(233))
def test_wu_has_the_gates_of_the_papers_theorems(data, m):
    k = data.draw(st.integers(1, m - 1) | st.just((m + 1) // 2))
    pk = Unit("wu", m=m, k=k)
    wu_products(pk, m, k, data.draw(below(1 << m)), data.draw(below(1 << m)))
    assert pk.counts.and_gates == m * m
    assert pk.counts.xor_gates == m * m - (m // 2 if 2 * k == m else 1)
    if 2 * k >= m:
        assert pk.counts.xor_depth <= math.ceil(math.log2(m)) + 2
    if 2 * k > m:
        assert pk.counts.squarer_xor_gates == m // 2 + (m % 2 and k % 2)
