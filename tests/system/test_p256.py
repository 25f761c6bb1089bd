"""The configs `ecdsa-p256` and `ecdsa-p256-software`."""

import hashlib
import os
import random

import pytest

import ecdsa_vectors
import openssl
import tandem
from modular_support import ENGINES, SPECIAL, chip, complaint, run

CURVE = "P-256"
N = openssl.parameters(CURVE).order
P = openssl.parameters(CURVE).polynomial
D = random.Random(0).randrange(N)
K = random.Random(1).randrange(N)
DIGEST = int.from_bytes(hashlib.sha256(b"sample").digest())


def p256(engine):
    return chip("ecdsa-p256", engine)


def signature(platform, k, **inputs):
    made = run(platform, d=D, k=k, **inputs)
    return made["r"], made["s"]


def expected(k, d=D):
    return openssl.sign(d, k, b"sample", CURVE, "sha256")


def verdict(platform, d, r, s, **inputs):
    qx, qy = openssl.multiply(CURVE, d)
    return run(platform, **{"operation": "verify", "qx": qx, "qy": qy, "r": r, "s": s, **inputs})


@pytest.mark.parametrize("engine", ENGINES)
def test_a_signature_equals_openssls(engine):
    split = {} if engine == "software" else {"m1": 29}
    assert signature(p256(engine), K, **split) == expected(K)


@pytest.mark.parametrize(
    ("k", "m1"),
    [(1, 0), (1, 8), (2**40, 8), (2**40 + 5, 40), (N - 1, 255), (N - 2, 256), (K, 1)],
    ids=lambda number: hex(number)[:14],
)
def test_empty_and_extreme_shares(k, m1):
    assert signature(p256("savas"), k, m1=m1) == expected(k)


def test_a_special_datapath_takes_the_prime():
    assert signature(tandem.Platform("ecdsa-p256", set=SPECIAL), 2**30 + 1) == expected(2**30 + 1)


def test_the_split_pays_while_the_unit_is_slow():
    def cycles(engine, m1):
        return p256(engine).run({"k": K, "m1": m1}).regions["operation"].cycles

    assert cycles("kato", 64) < 0.85 * cycles("kato", 0)
    assert cycles("montgomery", 64) > cycles("montgomery", 0)


def test_energy_changes_neither_the_split_signature_nor_its_cycles():
    inputs = {"k": 2**60 - 12345, "m1": 9}
    plain, traced = (tandem.Platform("ecdsa-p256", energy=on).run(inputs) for on in (False, True))
    assert (traced.outputs, traced.time_s) == (plain.outputs, plain.time_s)
    assert traced.components.pk.energy_j > 0


def test_a_drawn_nonce_follows_the_seed():
    first, second = (
        signature(tandem.Platform("ecdsa-p256-software", set={"seed": seed}), 0) for seed in (1, 2)
    )
    assert first != second
    assert openssl.verifies(D, b"sample", *first, CURVE, "sha256")


@pytest.mark.parametrize("engine", ["software", "savas", "grossschaedl"])
def test_the_example_verifies(engine):
    assert run(p256(engine), operation="verify")["valid"] == 1


def test_public_keys():
    for d in 1, 2, 3, N - 1, D:
        made = run(p256("software"), operation="public-key", d=d)
        assert (made["qx"], made["qy"], made["r"]) == (*openssl.multiply(CURVE, d), 0)


def test_verifying_adds_equal_and_opposite_points():
    r = openssl.multiply(CURVE, K)[0] % N
    d = DIGEST * pow(r, -1, N) % N  # So that u1 * G = u2 * Q.
    assert verdict(p256("software"), d, *expected(K, d))["valid"] == 1
    assert verdict(p256("software"), N - d, r, 5)["valid"] == 0
    assert "s = 0" in complaint(p256("software"), d=N - d, k=K)


def test_rejections():
    r, s = expected(K)
    for forged in (r, s + 1), (r + 1, s), (0, s), (r, 0), (N, s), (r, N):
        assert verdict(p256("software"), D, *forged)["valid"] == 0
    assert verdict(p256("software"), D, r, s, message="other")["valid"] == 0
    for key, reason in ({"qx": P}, "out of range"), ({"qy": 1}, "not on the curve"):
        result = p256("software").run({"operation": "verify", **key})
        assert (result.exit_code, int(result.outputs["valid"], 16)) == (0, 0)
        assert reason in result.console


@pytest.mark.parametrize(
    ("inputs", "rule"),
    [
        ({"d": 0}, "d must be"),
        ({"d": N, "operation": "public-key"}, "d must be"),
        ({"k": N}, "k must be"),
        ({"m1": 257}, "m1 must be"),
        ({"operation": "ecdh"}, "operation must be"),
        ({"message_length": 256}, "message_length must be"),
        ({"message": b"x" * 256}, "message must be"),
    ],
)
def test_bad_inputs(inputs, rule):
    assert rule in complaint(p256("savas"), **inputs)


@pytest.mark.parametrize("settings", [{"pk.type": "pk.mersenne"}, {"pk.max_length": 255}])
def test_a_unit_that_does_not_fit_is_named(settings):
    assert "cannot multiply" in complaint(tandem.Platform("ecdsa-p256", set=settings))


@pytest.mark.parametrize("file", ["SigGen", "SigVer", "KeyPair"])
@pytest.mark.parametrize("engine", ENGINES)
def test_nists_vectors(engine, file):
    cases = ecdsa_vectors.cases(file, CURVE)
    cases = [case for case in cases if case.inputs.pop("hash", "SHA-256") == "SHA-256"]
    assert len(cases) == (10 if file == "KeyPair" else 15)
    if engine != "software" and not os.environ.get("TANDEM_ALL_VECTORS"):
        cases = random.Random(engine).sample(cases, 1)
    for case in cases:
        made = run(p256(engine), **case.inputs)
        assert {name: made[name] for name in case.outputs} == case.outputs, case.inputs


def test_nists_public_keys():
    for case in ecdsa_vectors.cases("PKV", CURVE):
        if max(case.inputs["qx"], case.inputs["qy"]) >> 256:
            with pytest.raises(tandem.Error, match=r"q[xy]"):
                p256("software").run(case.inputs)
        else:
            result = p256("software").run({**case.inputs, "operation": "verify", "r": 0})
            assert ("public key" not in result.console) == case.outputs["valid"]
            assert case.printed in result.console
