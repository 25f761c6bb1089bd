"""The smart card's partitions, and its DSP unit's arithmetic mod n against Python's integers.

test_ecdsa.py holds the signatures of both settings to OpenSSL's at the edges of m1, d and k.
"""

import itertools
import random

import pytest

import openssl
import tandem
from openssl import N
from support import numbers

D, K = (random.Random(seed).randrange(1, N) for seed in "dk")
EXTREMES = [1, 2, 3, N - 1, N - 2, N // 2, N // 2 + 1, 2**162, 2**162 - 1, 2**162 // 3, N - 2**162]
# These leave runs of empty or full limbs, whatever the limbs' width.
RUNS = [x for bit in range(1, 163) for x in (2**bit, 2**bit - 1, N - 2**bit)]


@pytest.fixture(scope="module")
def card():
    return tandem.Platform("smartcard")


@pytest.fixture(scope="module")
def on_unit():
    chip = tandem.Platform("smartcard")
    chip.call("dsp_modn_init")

    def compute(operation, *operands, over=None):
        buffers = [bytearray(x.to_bytes(24, "little")) for x in operands]
        result = bytearray(b"\xff" * 24) if over is None else buffers[over]
        chip.call(f"dsp_modn_{operation}", result, *buffers)
        return int.from_bytes(result, "little")

    return compute


def drawn(count, seed):
    draw = random.Random(seed)
    return [draw.randrange(1, N) for _ in range(count)]


def test_products(on_unit):
    for a, b in [
        *itertools.product([0, *EXTREMES], repeat=2),
        *zip(RUNS, reversed(RUNS), strict=True),
        *zip(drawn(500, "a"), drawn(500, "b"), strict=True),
        # Only so small a product is left above n by the last Montgomery product.
        *((a, small * pow(a, -1, N) % N) for small, a in enumerate(drawn(20, "small"), 1)),
    ]:
        assert on_unit("multiply", a, b) == a * b % N, f"{a:#x} * {b:#x}"


def test_inverses(on_unit):
    for a in [*EXTREMES, *RUNS, *(pow(x, -1, N) for x in EXTREMES + RUNS), *drawn(500, "a")]:
        assert on_unit("invert", a) == pow(a, -1, N), f"1 / {a:#x}"


def test_a_result_may_replace_an_operand(on_unit):
    assert on_unit("multiply", D, K, over=0) == on_unit("multiply", D, K, over=1) == D * K % N
    assert on_unit("invert", K, over=0) == pow(K, -1, N)


def signed(chip, **inputs):
    result = chip.run({"d": D, "k": K, "message": "sample", **inputs})
    assert (result.stop, result.exit_code) == ("exit", 0), result.console
    assert numbers(result) == dict(zip("rs", openssl.sign(D, K, b"sample"), strict=True))
    return result.to_dict()


def sign_cycles(result):
    return result["regions"]["sign"]["cycles"]


@pytest.mark.parametrize(("m1", "dsp_modn"), list(itertools.product([0, 72, 163], [0, 1])))
def test_a_unit_without_work_is_idle_and_may_be_left_out(card, m1, dsp_modn):
    whole = signed(card, m1=m1, dsp_modn=dsp_modn)
    works = {"ecc": m1 < 163, "dsp": dsp_modn == 1}
    assert {name: whole["components"][name]["busy_cycles"] > 0 for name in works} == works

    idle = [name for name in works if not works[name]]
    less = signed(tandem.Platform("smartcard", set=dict.fromkeys(idle)), m1=m1, dsp_modn=dsp_modn)
    assert sign_cycles(less) == sign_cycles(whole)
    saved = sum(whole["components"][name]["area_ge"] for name in idle)
    assert less["area_ge"] == whole["area_ge"] - saved


def test_the_core_sleeps_while_the_unit_works(card):
    parts = signed(card, m1=163, dsp_modn=1)["components"]
    assert parts["cpu"]["sleep_cycles"] == pytest.approx(parts["dsp"]["busy_cycles"], rel=0.05)


def test_the_unit_leaves_the_core_free_to_sleep_through_the_ladder(card):
    result = signed(card, m1=0, dsp_modn=1)
    assert result["components"]["cpu"]["sleep_cycles"] > 0.99 * sign_cycles(result)


def test_the_default_partition_is_the_fastest(card):
    others = itertools.product(range(60, 80), [0, 1])
    best = min(sign_cycles(signed(card, m1=m1, dsp_modn=dsp_modn)) for m1, dsp_modn in others)
    assert sign_cycles(signed(card)) == best


def test_a_sweep_ranks_chips_with_and_without_the_unit():
    vary = {"dsp": [{}, None], "inputs.dsp_modn": [0, 1]}
    front = tandem.sweep("smartcard", vary, minimize=["area_ge", "regions.sign.time_s"], jobs=1)
    assert list(front["inputs.dsp_modn"]) == [0, 1]
    assert list(front["components.dsp.busy_cycles"].isna()) == [True, False]
