"""The split signature on the 8051, on all ten curves."""

import hashlib
import random

import pytest

import openssl
import tandem
from ec2m_support import BINARY167
from openssl import HASHES
from support import numbers, signature

CONFIG = "ecdsa-8051"


@pytest.fixture(scope="module")
def chip():
    return tandem.Platform(CONFIG)


def assert_signs_as_openssl(chip, curve, d, k, m1, message=b"sample", hash_name="SHA-1"):
    text = {"message": message, "message_length": len(message), "hash": hash_name}
    signed = signature(chip, curve=curve, d=d, k=k, m1=m1, **text)
    assert signed == openssl.sign(d, k, message, curve, HASHES[hash_name]), f"{d=:#x} {k=:#x} {m1=}"


@pytest.mark.parametrize("hash_name", HASHES)
@pytest.mark.parametrize("curve", openssl.CURVES)
def test_random_keys(chip, curve, hash_name):
    draw, n = random.Random(curve + hash_name), openssl.parameters(curve).order
    for m1 in 0, 0, draw.randint(1, 8), draw.randint(30, 40):
        d, k, message = draw.randrange(1, n), draw.randrange(1, n), draw.randbytes(55 + m1)
        assert_signs_as_openssl(chip, curve, d, k, m1, message, hash_name)


@pytest.mark.parametrize("curve", openssl.CURVES)
def test_keys_and_nonces_at_the_edges(chip, curve):
    n = openssl.parameters(curve).order
    for d, k, m1 in (1, 1, 0), (n - 1, n - 1, 0), (n - 1, 7, 3), (1, 8, 3), (2, n - 1, 3):
        assert_signs_as_openssl(chip, curve, d, k, m1)


# B-571 with one bit left to the coprocessor is the longest run, which `limit` must allow.
@pytest.mark.parametrize(("curve", "m2"), [("B-163", 0), ("K-163", 1), ("K-233", 0), ("B-571", 1)])
def test_the_core_takes_all_or_nearly_all(chip, curve, m2):
    draw, n = random.Random(curve), openssl.parameters(curve).order
    d, k = draw.randrange(1, n), draw.randrange(1, n)
    assert_signs_as_openssl(chip, curve, d, k, n.bit_length() - m2)


@pytest.mark.parametrize("curve", ["B-163", "K-409"])
def test_drawn_nonces_verify_and_differ(curve):
    chips = (tandem.Platform(CONFIG, set={"seed": seed}) for seed in range(3))
    signatures = {signature(chip, curve=curve, d=5, message="hi") for chip in chips}
    assert len(signatures) == 3
    assert all(openssl.verifies(5, b"hi", r, s, curve) for r, s in signatures)


@pytest.mark.parametrize("config", [CONFIG, "ecdsa", "ecdsa-software"])
def test_binary167_signs_by_its_known_multiples(config):
    n, e = int(BINARY167["order"], 16), int.from_bytes(hashlib.sha1(b"sample").digest())
    split = {} if config == "ecdsa-software" else {"m1": 3}
    chip = tandem.Platform(config)
    for known in BINARY167["multiples"]:
        k, r = int(known["k"], 16), int(known["x"], 16) % n
        s = (e + 5 * r) * pow(k, -1, n) % n
        assert signature(chip, curve="binary167", d=5, k=k, **split) == (r, s)


def key_that_gives_s_zero(k):
    r, s = openssl.sign(1, k, b"sample")
    return -(s * k - r) * pow(r, -1, openssl.N) % openssl.N


@pytest.mark.parametrize(
    "inputs",
    [
        {"curve": "P-256"},
        {"hash": "MD5"},
        {"d": 0},
        {"d": openssl.parameters("K-571").order, "curve": "K-571"},
        {"k": openssl.N},
        {"k": 2**192 + 1},
        {"m1": 233, "curve": "K-233"},
        {"m1": 2**16},  # An `unsigned` has 16 bits here.
        {"message_length": 2**16 + 1},
        {"message": {"text": "x" * 256}},
        {"d": key_that_gives_s_zero(9), "k": 9},
    ],
    ids=" ".join,
)
def test_a_bad_input_fails_as_on_the_arm(chip, inputs):
    result, arms = chip.run(inputs), tandem.Platform("ecdsa").run(inputs)
    assert (result.stop, result.exit_code) == ("exit", 1)
    assert result.console == arms.console != ""
    assert numbers(result) == {"r": 0, "s": 0}


def test_a_coprocessor_that_is_too_small_gives_no_signature():
    result = tandem.Platform(CONFIG, set={"ecc.max_degree": 163}).run({"curve": "B-233"})
    assert (result.exit_code, numbers(result)) == (1, {"r": 0, "s": 0})
    assert "the coprocessor refused" in result.console


def test_the_ladder_is_that_of_the_163_bit_chip(chip):
    ours, small = chip.run(), tandem.Platform("parallel-ecdsa-8051").run()
    assert ours.components.ecc.busy_cycles == small.components.ecc.busy_cycles


@pytest.mark.parametrize("curve", ["B-163", "B-571"])
def test_the_bundled_split_is_the_best(chip, curve):
    k = random.Random(curve).randrange(1, openssl.parameters(curve).order) | 1
    bundled, *others = (
        chip.run({"curve": curve, "k": k, **split}).regions.sign.cycles
        for split in ({}, {"m1": 1}, {"m1": 2})
    )
    assert bundled < min(others)
