"""The parts under the config `ecdsa`, called one at a time."""

import hashlib
import hmac
import random

import pytest

import openssl
import tandem
from ec2m_support import integer, number, parameters


@pytest.fixture(scope="module")
def call():
    chip = tandem.Platform("ecdsa-software")
    return lambda *arguments: chip.call(*arguments).value


def test_sha256(call):
    data = random.Random(0).randbytes(1000)
    for length in [*range(131), 1000]:
        digest = bytearray(32)
        call("sha256", digest, data, length)
        assert digest == hashlib.sha256(data[:length]).digest()


@pytest.mark.parametrize(("kind", "name"), list(enumerate(openssl.HASHES.values())))
def test_hmac(call, kind, name):
    draw = random.Random(name)
    key, message = draw.randbytes(200), draw.randbytes(192)
    for key_length in (0, 20, 63, 64, 65, 200):
        for length in (0, 1, 55, 56, 192):
            expected = hmac.digest(key[:key_length], message[:length], name)
            mac = bytearray(len(expected))
            call("hmac", kind, mac, key, key_length, message, length)
            assert mac == expected


@pytest.mark.parametrize("name", [*openssl.CURVES, "binary167"])
def test_arithmetic_modulo_the_order(call, name):
    curve = call("ec_find_curve", name)
    n, degree = parameters(name).order, parameters(name).degree

    def result(function, *operands):
        made = number()
        call(function, curve, made, *map(number, operands))
        return integer(made)

    draw = random.Random(name)
    top = 1 << n.bit_length() - 1
    values = [0, 1, 2, 2**32 - 1, 2**32, top - 1, top, n // 2, n // 2 + 1, n - 2, n - 1]
    values += [draw.randrange(n) for _ in range(5)]
    for a in values:
        for b in values:
            assert result("order_multiply", a, b) == a * b % n
            assert result("order_add", a, b) == (a + b) % n
        if a:
            assert result("order_invert", a) == pow(a, -1, n)
    for a in [2**degree - 1, *(i * n + offset for i in range(1, 5) for offset in (-1, 0))]:
        if a < 2**degree:
            assert result("order_reduce", a) == a % n
