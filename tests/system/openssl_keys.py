"""OpenSSL's validation of public keys, and its ECDH."""

import ctypes
from ctypes import c_int, c_size_t

from openssl import _call, _do, _Objects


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
        secret = ctypes.create_string_buffer(72)
        arguments = secret, c_size_t(len(secret)), objects.point(peer), objects.key(d), None
        length = _call("ECDH_compute_key", c_int, *arguments)
        assert length > 0
        return int.from_bytes(secret.raw[:length])
