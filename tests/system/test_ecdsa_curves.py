"""The configs `ecdsa` and `ecdsa-software`, against OpenSSL."""

import hashlib
import hmac
import random

import pytest

import openssl
import tandem
from ecc_command import Field
from ecdsa_support import COPROCESSORS, ENGINES, chip, run
from openssl import CURVES, HASHES

OPERATIONS = ["sign", "verify", "keygen", "public-key", "validate", "ecdh"]
N = openssl.N

everywhere = pytest.mark.parametrize(
    ("engine", "curve"), [(engine, curve) for engine in ENGINES for curve in CURVES]
)
# Both cofactors, and an order on either side of a power of two.
corners = pytest.mark.parametrize(
    ("engine", "curve"),
    [("software", "B-163"), ("software", "K-233")]
    + [(engine, curve) for engine in COPROCESSORS for curve in ("B-163", "K-283", "K-571")],
)


def scalars(curve, count):
    draw = random.Random(f"{curve} {count}")
    return [draw.randrange(1, openssl.parameters(curve).order) for _ in range(count)]


def key(point):
    return dict(zip(("qx", "qy"), point, strict=True))


def signature(chip, **inputs):
    made = run(chip, **inputs)
    return made["r"], made["s"]


def sample_digest():
    """SHA-1 of the default message, which no order truncates."""
    return int.from_bytes(hashlib.sha1(b"sample").digest())


def refusal(chip, **inputs):
    result = chip.run(inputs=inputs)
    assert (result.stop, result.exit_code) == ("exit", 1)
    assert result.console.count("\n") == 1
    assert int(result.outputs["valid"], 16) == 0
    return result.console


@everywhere
def test_signing_and_verifying(engine, curve):
    d, k = scalars(curve, 2)
    draw = random.Random(engine + curve)
    for name in draw.sample(list(HASHES), 1 if engine == "software" else 2):
        message = draw.randbytes(draw.randrange(1, 256))
        inputs = {"hash": name, "message": message, "message_length": len(message)}
        r, s = openssl.sign(d, k, message, curve, HASHES[name])
        assert signature(chip(engine, curve), d=d, k=k, **inputs) == (r, s)
        inputs |= {"operation": "verify", "r": r, "s": s, **key(openssl.multiply(curve, d))}
        assert run(chip(engine, curve), **inputs)["valid"]
        if engine != "software":
            inputs["message"] = bytes([message[0] ^ 1]) + message[1:]
            assert not run(chip(engine, curve), **inputs)["valid"]


@everywhere
def test_a_new_key_agrees_on_a_secret(engine, curve):
    made = run(chip(engine, curve), operation="keygen")
    assert 0 < made["d"] < openssl.parameters(curve).order
    assert (made["qx"], made["qy"]) == openssl.multiply(curve, made["d"])
    (theirs,) = scalars(curve, 1)
    peer = key(openssl.multiply(curve, theirs))
    agreed = run(chip(engine, curve), operation="ecdh", d=made["d"], **peer)
    assert agreed["valid"]
    assert agreed["secret"] == openssl.shared_secret(curve, theirs, (made["qx"], made["qy"]))


@pytest.mark.parametrize("curve", ["B-163", "K-283", "K-571"])
def test_the_seed_decides_drawn_keys_and_nonces(curve):
    order = openssl.parameters(curve).order
    keys, signatures = set(), set()
    for seed in range(12):
        keys.add(run(chip("ecc.okada", curve, seed), operation="keygen")["d"])
        r, s = signature(chip("ecc.okada", curve, seed), d=7)
        assert openssl.verifies(7, b"sample", r, s, curve)
        signatures.add(r)
    assert len(keys) == len(signatures) == 12
    assert min(keys) < order // 2 < max(keys) < order


@corners
def test_the_extreme_private_keys(engine, curve):
    for d in (1, openssl.parameters(curve).order - 1):
        made = run(chip(engine, curve), operation="public-key", d=d)
        assert (made["qx"], made["qy"]) == openssl.multiply(curve, d)


@pytest.mark.parametrize("curve", CURVES)
@pytest.mark.parametrize("engine", COPROCESSORS)
def test_the_split_leaves_the_signature_as_it_is(engine, curve):
    d, k = scalars(curve, 2)
    bits = openssl.parameters(curve).order.bit_length()
    splits = [1, 31, 32, 33, random.Random(engine + curve).randrange(bits), bits - 1, bits]
    if (engine, curve) == ("ecc.okada", "K-163"):
        splits = range(bits + 1)
    expected = openssl.sign(d, k, b"sample", curve)
    for m1 in splits:
        assert signature(chip(engine, curve), d=d, k=k, m1=m1) == expected, m1


@pytest.mark.parametrize("curve", ["B-163", "K-233", "B-571"])
@pytest.mark.parametrize("engine", COPROCESSORS)
def test_a_share_may_be_zero(engine, curve):
    for k in (1, 2**40 - 1, 2**40, 12345 << 40, openssl.parameters(curve).order - 1):
        assert signature(chip(engine, curve), d=9, k=k, m1=40) == openssl.sign(
            9, k, b"sample", curve
        )


def test_the_core_works_while_the_coprocessor_does():
    timed = tandem.Platform("ecdsa", set={"regions": ["sign"], "inputs.curve": "K-233"})
    whole, split = (timed.run(inputs={"m1": m1}) for m1 in (0, 40))
    for result in (whole, split):
        busy = result.components["ecc"].busy_cycles
        assert busy < result.regions["sign"].cycles < 1.1 * busy
    assert split.regions["sign"].cycles < 0.9 * whole.regions["sign"].cycles


@pytest.mark.parametrize("engine", COPROCESSORS)
def test_the_coprocessors_time_hides_the_private_key(engine):
    results = [
        chip(engine, "K-233").run(inputs={"operation": "public-key", "d": d})
        for d in (1, 2**200, *scalars("K-233", 3))
    ]
    assert len({result.regions["operation"].cycles for result in results}) == 1


@corners
def test_r_and_s_must_be_in_range(engine, curve):
    n = openssl.parameters(curve).order
    d, k = scalars(curve, 2)
    r, s = openssl.sign(d, k, b"sample", curve)
    inputs = {"operation": "verify", **key(openssl.multiply(curve, d))}
    assert run(chip(engine, curve), r=r, s=n - s, **inputs)["valid"]
    # The last two are right in the words that a small curve uses.
    for pair in [
        (0, s),
        (r, 0),
        (n, s),
        (r, n),
        (r + n, s),
        (r, s + n),
        (r | 1 << 575, s),
        (r, s | 1 << 575),
    ]:
        made = run(chip(engine, curve), r=pair[0], s=pair[1], **inputs)
        assert not made["valid"]
        assert "rejected: r and s" in made["console"]


@corners
def test_verification_may_add_equal_or_opposite_points(engine, curve):
    n = openssl.parameters(curve).order
    (k,) = scalars(curve, 1)
    r = openssl.multiply(curve, k)[0] % n
    d = sample_digest() * pow(r, -1, n) % n  # So u1 G = u2 Q.
    _, s = openssl.sign(d, k, b"sample", curve)
    for private, expected in ((d, True), (n - d, False)):
        assert openssl.verifies(private, b"sample", r, s, curve) == expected
        public = key(openssl.multiply(curve, private))
        assert run(chip(engine, curve), operation="verify", r=r, s=s, **public)["valid"] == expected


def bad_keys(curve):
    degree, polynomial, _, b, (x, y), _, cofactor = openssl.parameters(curve)
    root = b
    for _ in range(degree - 1):
        root = Field(polynomial).multiply(root, root)
    small = [(0, root), (1, 0), (1, 1)][: cofactor - 1]
    return {
        "generator's order": small + [openssl.add(curve, (x, y), point) for point in small],
        "not on the curve": [(0, 0), (x, y ^ 1), (x ^ 1, y)],
        "out of range": [(x ^ polynomial, y), (x, y ^ polynomial), (x | 1 << 575, y)],
    }


@corners
@pytest.mark.parametrize("operation", ["validate", "verify", "ecdh"])
def test_a_bad_key_is_rejected(engine, curve, operation):
    assert openssl.accepts_key(curve, openssl.multiply(curve, 2))
    for reason, points in bad_keys(curve).items():
        for point in points:
            assert not openssl.accepts_key(curve, point)
            made = run(chip(engine, curve), operation=operation, **key(point))
            assert (made["valid"], made["secret"]) == (0, 0)
            assert reason in made["console"]


def test_a_nonce_that_gives_s_zero_is_refused_if_given_and_replaced_if_drawn():
    okada = chip("ecc.okada", "B-163")
    r, s = signature(okada, d=1)
    k = (sample_digest() + r) * pow(s, -1, N) % N
    d = -sample_digest() * pow(r, -1, N) % N
    assert "r = 0 or s = 0" in refusal(okada, d=d, k=k)
    second = signature(okada, d=d)
    assert second[0] != r
    assert openssl.verifies(d, b"sample", *second)


@pytest.mark.parametrize("engine", ENGINES)
def test_the_defaults_serve_every_operation(engine):
    made = {name: run(chip(engine, "B-163"), operation=name) for name in OPERATIONS}
    assert all(outputs["valid"] and not outputs["console"] for outputs in made.values())
    shown = {
        name: " ".join(each for each in ("d", "qx", "qy", "r", "s", "secret") if outputs[each])
        for name, outputs in made.items()
    }
    assert shown == {
        "sign": "d r s",
        "verify": "qx qy r s",
        "keygen": "d qx qy",
        "public-key": "d qx qy",
        "validate": "qx qy",
        "ecdh": "d qx qy secret",
    }
    # The default signature is the deterministic one.
    derived = signature(chip(engine, "B-163"), deterministic=1)
    assert derived == (made["verify"]["r"], made["verify"]["s"])


def rfc6979_nonce(n, d, message, name):
    """Section 3.2."""
    bits = n.bit_length()

    def leftmost(data):
        return int.from_bytes(data) >> max(0, 8 * len(data) - bits)

    digest = hashlib.new(name, message).digest()
    seed = b"".join(each.to_bytes((bits + 7) // 8) for each in (d, leftmost(digest) % n))
    key, v = bytes(len(digest)), b"\1" * len(digest)
    for tail in b"\0" + seed, b"\1" + seed:
        key = hmac.digest(key, v + tail, name)
        v = hmac.digest(key, v, name)
    while True:
        candidate = b""
        while 8 * len(candidate) < bits:
            candidate += (v := hmac.digest(key, v, name))
        if 0 < leftmost(candidate) < n:
            return leftmost(candidate)
        key = hmac.digest(key, v + b"\0", name)
        v = hmac.digest(key, v, name)


@pytest.mark.parametrize("name", HASHES)
@pytest.mark.parametrize("curve", CURVES)
def test_the_default_key_signs_by_rfc_6979_on_every_curve(curve, name):
    made = run(chip("ecc.okada", curve), deterministic=1, hash=name, message="")
    k = rfc6979_nonce(openssl.parameters(curve).order, made["d"], b"", HASHES[name])
    assert (made["r"], made["s"]) == openssl.sign(made["d"], k, b"", curve, HASHES[name])


@pytest.mark.parametrize(
    ("inputs", "line"),
    [
        ({"operation": "signs"}, "operation must be sign, verify,"),
        ({"operation": b"x" * 32}, "operation must be"),
        ({"curve": "P-256"}, "curve must be binary167, B-163, K-163,"),
        ({"curve": b"x" * 32}, "curve must be"),
        ({"hash": "SHA-512"}, "hash must be SHA-1 or SHA-256"),
        ({"d": 0}, f"d must be from 1 to n - 1, where B-163 has n = 0x{N:042x}"),
        ({"d": N}, "d must be"),
        ({"d": 1 + 2**192}, "d must be"),
        ({"d": 0, "operation": "ecdh"}, "d must be"),
        ({"d": N, "operation": "public-key"}, "d must be"),
        ({"k": N}, "k must be from 1 to n - 1"),
        ({"k": 2**192}, "k must be from 1 to n - 1"),
        ({"k": 1, "deterministic": 1}, "k must be 0 with deterministic"),
        ({"m1": 164}, "m1 must be from 0 to 163 on B-163"),
        ({"m1": 233, "curve": "K-233"}, "m1 must be from 0 to 232 on K-233"),
        ({"message_length": 256}, "message_length must be"),
        ({"message": b"x" * 256, "operation": "verify"}, "message must be"),
    ],
)
def test_bad_input_gets_a_line(inputs, line):
    assert line in refusal(chip("ecc.okada", "B-163"), **inputs)


@pytest.mark.parametrize("settings", [{"ecc.max_degree": 163}, {"ecc.type": "ecc.orlando-paar"}])
@pytest.mark.parametrize("operation", OPERATIONS)
def test_a_coprocessor_for_another_field_gives_no_verdict(settings, operation):
    small = tandem.Platform("ecdsa", set={"inputs.curve": "K-233", **settings})
    generator = key(openssl.parameters("K-233").generator)
    assert "coprocessor refused" in refusal(small, operation=operation, **generator)
    assert "ecc" in small.run()["warnings"]
