"""The configs `x25519` and `x25519-software`."""

import random
import subprocess

import pytest

import tandem
from modular_support import ENGINES, SPECIAL, chip, complaint, run

P = 2**255 - 19
NINE = "09" + "00" * 31
ALICE = "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a"
# RFC 7748, sections 5.2 and 6.1: the scalar, u and the result.
VECTORS = [
    (
        "a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4",
        "e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c",
        "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552",
    ),
    (
        "4b66e9d4d1b4673c5ad22691957d6af5c11b6421e0ea01d42ca4169e7918ba0d",
        "e5210f12786811d3f4b7959d0538ae2c31dbe7106fc03c3efc4cd549c715a493",
        "95cbde9476e8907d7aade45cb4b873f88b595a68799fa152e6f8f7647aac7957",
    ),
    (NINE, NINE, "422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079"),
    (ALICE, NINE, "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a"),
    (
        ALICE,
        "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f",
        "4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742",
    ),
]
# DER up to a key's 32 bytes.
PRIVATE = bytes.fromhex("302e020100300506032b656e04220420")
PUBLIC = bytes.fromhex("302a300506032b656e032100")


def platform(engine):
    return tandem.Platform("x25519") if engine == "core" else chip("x25519", engine)


def x25519(platform, scalar, u, factor=0):
    return run(platform, scalar=scalar, u=u, **{"lambda": factor})["result"].to_bytes(32)


def string(number):
    return number.to_bytes(32, "little")


@pytest.mark.parametrize("engine", ["core", *ENGINES])
def test_the_rfcs_vectors(engine):
    # Of the others, each takes the one whose u has its top bit set.
    vectors = VECTORS if engine in ("core", "software", "savas") else VECTORS[1:2]
    for vector in vectors:
        scalar, u, result = map(bytes.fromhex, vector)
        assert x25519(platform(engine), scalar, u) == result


@pytest.mark.parametrize("engine", ["core", "software"])
def test_boundary_strings_equal_openssl_with_any_lambda(engine, write):
    source, tested = random.Random(0), platform(engine)
    for scalar, u, factor in [
        (bytes(32), string(2), 1),
        (b"\xff" * 32, b"\xff" * 32, P - 1),
        (source.randbytes(32), string(P + 2), 2),
        (source.randbytes(32), string(P - 2), 0),
        (source.randbytes(32), source.randbytes(32), source.randrange(P)),
    ]:
        keys = ["-inkey", write("own", PRIVATE + scalar), "-peerkey", write("peer", PUBLIC + u)]
        command = ["openssl", "pkeyutl", "-derive", "-keyform", "DER", "-peerform", "DER", *keys]
        assert x25519(tested, scalar, u, factor) == subprocess.check_output(command)


@pytest.mark.parametrize("engine", ["core", "software", "goodman"])
def test_points_of_small_order_give_zero(engine):
    for u in 0, 1, P:
        assert x25519(platform(engine), bytes.fromhex(ALICE), string(u)) == bytes(32)


def test_lambda_must_not_be_zero_modulo_p():
    assert "lambda must be" in complaint(platform("core"), **{"lambda": P})


@pytest.mark.parametrize(
    "settings", [SPECIAL, *({"pk.type": f"pk.{name}"} for name in ("mersenne", "kummer", "wu"))]
)
def test_a_unit_that_does_not_fit_is_named(settings):
    assert "cannot multiply" in complaint(tandem.Platform("x25519", set=settings))
