"""A chip that keeps an RSA key and signs whatever it is given, and a clock beside it."""

import functools
import math
from random import Random
from typing import NamedTuple

from tandem import Error, Platform

E = 3
PRIME_BITS = 512
RADIX = 1 << PRIME_BITS
_SMALL_ODD_NUMBERS = math.prod(range(3, 1000, 2))


class Key(NamedTuple):
    p: int
    q: int


class Build(NamedTuple):
    name: str
    variant: str
    blind: bool = False
    extra_bits: int = 0  # Of Montgomery's R.


LEAKY = Build("leaky", "branch")
PADDED = Build("dummy subtraction", "padded")
LARGER_RADIX = Build("no subtraction", "one-word", extra_bits=32)
BLINDED = Build("blinding", "branch", blind=True)


def draw_key(source: Random) -> Key:
    """With the primes of the paper's experiment, from 0.8 R to 0.85 R."""

    def prime() -> int:
        while True:
            number = source.randrange(RADIX * 80 // 100, RADIX * 85 // 100) // 6 * 6 + 5
            if math.gcd(number, _SMALL_ODD_NUMBERS) == 1 and pow(2, number - 1, number) == 1:
                return number

    return Key(prime(), prime())


@functools.cache
def _platform() -> Platform:
    return Platform("rsa-timing")


class TimedSigner:
    """One at a time, since they share a platform and its translations."""

    def __init__(self, key: Key, build: Build) -> None:
        self.n = key.p * key.q
        self._over_radix = pow(2, -PRIME_BITS - build.extra_bits, self.n)
        d = pow(E, -1, (key.p - 1) * (key.q - 1))
        self._chip = _platform()
        self._chip.reset(
            {"p": key.p, "q": key.q, "d": d, "e": E, "variant": build.variant, "blind": build.blind}
        )
        self._chip.run_until("sign")

    def cycles(self, residue: int) -> int:
        """For the message whose Montgomery form is that."""
        message = residue * self._over_radix % self.n
        self._chip.variables["message"] = message
        call = self._chip.call("sign")
        if pow(int.from_bytes(self._chip.variables["signature"]), E, self.n) != message:
            raise Error(f"the firmware of rsa-timing gave a wrong signature of {message:#x}")
        return call.cycles
