"""NIST's binary curves and P-256, and ECDSA and ECDH on them, by OpenSSL's libcrypto.

A curve is a name such as "K-233". A point is a pair of integers, or None for infinity.
"""

import ctypes
import ctypes.util
import functools
import hashlib
from contextlib import ExitStack
from ctypes import c_char_p, c_int, c_size_t, c_void_p
from typing import NamedTuple

_crypto = ctypes.CDLL(ctypes.util.find_library("crypto") or "libcrypto.so")
_BYTES = 72

NAMES = {
    "B-163": "sect163r2",
    "K-163": "sect163k1",
    "B-233": "sect233r1",
    "K-233": "sect233k1",
    "B-283": "sect283r1",
    "K-283": "sect283k1",
    "B-409": "sect409r1",
    "K-409": "sect409k1",
    "B-571": "sect571r1",
    "K-571": "sect571k1",
}
CURVES = list(NAMES)
_ALL_NAMES = {**NAMES, "P-256": "prime256v1"}
# The firmware's names, in the order of its hash_kind, and OpenSSL's.
HASHES = {"SHA-1": "sha1", "SHA-256": "sha256"}


def _call(name, returns, *arguments):
    """Python's integers pass as int, and bytes and c_void_p as pointers."""
    function = getattr(_crypto, name)
    function.restype = returns
    return function(*arguments)


def _do(name, *arguments):
    if _call(name, c_int, *arguments) != 1:
        raise RuntimeError(f"{name} failed")


def _pointer(name, *arguments):
    address = _call(name, c_void_p, *arguments)
    if address is None:
        raise RuntimeError(f"{name} failed")
    return c_void_p(address)


def _integer(number):
    digits = ctypes.create_string_buffer(_BYTES)
    _call("BN_bn2binpad", c_int, number, digits, _BYTES)
    return int.from_bytes(digits.raw, "big")


def _bignum(integer):
    return _pointer("BN_bin2bn", c_char_p(integer.to_bytes(_BYTES, "big")), _BYTES, None)


@functools.cache
def _group(curve):
    name = _ALL_NAMES[curve].encode()
    return _pointer("EC_GROUP_new_by_curve_name", _call("OBJ_sn2nid", c_int, name))


class _Objects(ExitStack):
    """Makes OpenSSL's objects for one curve, and frees them on exit."""

    def __init__(self, curve):
        super().__init__()
        self.group = _group(curve)
        self.order = _pointer("EC_GROUP_get0_order", self.group)

    def own(self, kind, pointer):
        self.callback(_call, f"{kind}_free", None, pointer)
        return pointer

    def new(self, kind, *arguments):
        return self.own(kind, _pointer(f"{kind}_new", *arguments))

    def number(self, integer):
        return self.own("BN", _bignum(integer))

    def point(self, pair):
        point = self.new("EC_POINT", self.group)
        if pair is not None:
            _do("EC_POINT_set_affine_coordinates", self.group, point, *map(self.number, pair), None)
        return point

    def pair(self, point):
        if _call("EC_POINT_is_at_infinity", c_int, self.group, point):
            return None
        x, y = self.new("BN"), self.new("BN")
        _do("EC_POINT_get_affine_coordinates", self.group, point, x, y, None)
        return _integer(x), _integer(y)

    def times_generator(self, scalar):
        point = self.point(None)
        _do("EC_POINT_mul", self.group, point, self.number(scalar), None, None, None)
        return point

    def key(self, d):
        key = self.new("EC_KEY")
        _do("EC_KEY_set_group", key, self.group)
        _do("EC_KEY_set_private_key", key, self.number(d))
        _do("EC_KEY_set_public_key", key, self.times_generator(d))
        return key


class Parameters(NamedTuple):
    degree: int
    polynomial: int  # Or the prime.
    a: int
    b: int
    generator: tuple[int, int]
    order: int
    cofactor: int


@functools.cache
def parameters(curve):
    with _Objects(curve) as objects:
        numbers = [objects.new("BN") for _ in range(3)]
        _do("EC_GROUP_get_curve", objects.group, *numbers, None)
        polynomial, a, b = map(_integer, numbers)
        generator = objects.pair(_pointer("EC_GROUP_get0_generator", objects.group))
        cofactor = _integer(_pointer("EC_GROUP_get0_cofactor", objects.group))
        degree = polynomial.bit_length() - 1
        return Parameters(degree, polynomial, a, b, generator, _integer(objects.order), cofactor)


N = parameters("B-163").order


def multiply(curve, k, point="generator"):
    with _Objects(curve) as objects:
        if point == "generator":
            return objects.pair(objects.times_generator(k))
        product, base = objects.point(None), objects.point(point)
        _do("EC_POINT_mul", objects.group, product, None, base, objects.number(k), None)
        return objects.pair(product)


def add(curve, p, q):
    with _Objects(curve) as objects:
        total = objects.point(None)
        _do("EC_POINT_add", objects.group, total, objects.point(p), objects.point(q), None)
        return objects.pair(total)


def sign(d, k, message, curve="B-163", hash_name="sha1"):
    digest = hashlib.new(hash_name, message).digest()
    with _Objects(curve) as objects:
        context = objects.new("BN_CTX")
        r, k_inverse = objects.new("BN"), objects.new("BN")
        _do("BN_nnmod", r, objects.number(multiply(curve, k)[0]), objects.order, context)
        _pointer("BN_mod_inverse", k_inverse, objects.number(k), objects.order, context)
        signature = _pointer("ECDSA_do_sign_ex", digest, len(digest), k_inverse, r, objects.key(d))
        objects.own("ECDSA_SIG", signature)
        return tuple(_integer(_pointer(f"ECDSA_SIG_get0_{part}", signature)) for part in "rs")


def verifies(d, message, r, s, curve="B-163", hash_name="sha1"):
    digest = hashlib.new(hash_name, message).digest()
    with _Objects(curve) as objects:
        signature = objects.new("ECDSA_SIG")
        _do("ECDSA_SIG_set0", signature, _bignum(r), _bignum(s))  # It now owns both.
        return _call("ECDSA_do_verify", c_int, digest, len(digest), signature, objects.key(d)) == 1


def accepts_key(curve, point):
    with _Objects(curve) as objects:
        key = objects.new("EC_KEY")
        _do("EC_KEY_set_group", key, objects.group)
        x, y = map(objects.number, point)
        # This runs EC_KEY_check_key.
        accepted = _call("EC_KEY_set_public_key_affine_coordinates", c_int, key, x, y) == 1
        _call("ERR_clear_error", None)
        return accepted


def shared_secret(curve, d, peer):
    with _Objects(curve) as objects:
        secret = ctypes.create_string_buffer(_BYTES)
        arguments = secret, c_size_t(len(secret)), objects.point(peer), objects.key(d), None
        length = _call("ECDH_compute_key", c_int, *arguments)
        assert length > 0
        return int.from_bytes(secret.raw[:length])
