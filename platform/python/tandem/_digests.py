"""Hashes of firmware. One platform after another loads the same, and comparing is quicker."""

import hashlib
from collections import deque

LARGEST_KEPT_BYTES = 1 << 20

_recent: deque[tuple[bytes, str]] = deque(maxlen=4)


def sha256_of(content: bytes) -> str:
    # A copy, since another thread may add to it.
    for earlier, digest in tuple(_recent):
        if earlier == content:
            return digest
    digest = hashlib.sha256(content).hexdigest()
    if len(content) <= LARGEST_KEPT_BYTES:
        _recent.appendleft((content, digest))
    return digest
