"""Hashes of firmware. One platform after another loads the same, and comparing is quicker."""

import hashlib
from collections import deque

LARGEST_KEPT_BYTES = 1 << 20

_recent: deque[tuple[bytes, str]] = deque(maxlen=4)


def sha256_of(view: memoryview) -> str:
    if len(view) > LARGEST_KEPT_BYTES:
        return hashlib.sha256(view).hexdigest()
    content = bytes(view)
    # A copy, since another thread may add to it.
    for earlier, digest in tuple(_recent):
        if earlier == content:
            return digest
    digest = hashlib.sha256(content).hexdigest()
    _recent.appendleft((content, digest))
    return digest
