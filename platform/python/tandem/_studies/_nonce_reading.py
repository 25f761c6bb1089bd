"""Reads the nonce of parallel-ecdsa from one trace of the current at the pin.

The attacker learns templates on a chip of their own, with known nonces. Of the victim they have the
trace, and the moments at which a routine begins and ends.
"""

import random
from abc import ABC, abstractmethod
from collections.abc import Mapping
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tandem import Platform
from tandem._studies._single_trace import Example, Reader, Samples

N = 0x4_0000_0000_0000_0000_0002_92FE_77E7_0C12_A423_4C33
BITS = 163
CLOCK_HZ = 10_000_000
EXAMPLE_STEPS = 300
RISE_WINDOWS = 100


class Reading(NamedTuple):
    """Of some traces, each with a nonce of its own."""

    whole: int  # Those that gave every bit.
    percent_right: float  # Of all bits. Guessing gets 50.


def nonces(count: int, seed: str) -> list[int]:
    """Even and odd by turns, since the inversion begins differently for the two."""
    draw = random.Random(seed)
    return [draw.randrange(2, N - 1) & ~1 | index % 2 for index in range(count)]


def gcd_steps(k: int) -> str:
    """What Algorithms 4 and 4.1 do: halve `u`, halve `v`, or `s`ubtract."""
    u, v, steps = k, N, ""
    while u:
        if u % 2 == 0:
            u, steps = u // 2, steps + "u"
        elif v % 2 == 0:
            v, steps = v // 2, steps + "v"
        else:
            u, v = (u - v, v) if u >= v else (u, v - u)
            steps += "s"
    return steps


def nonce_of(steps: str) -> int:
    """The paper's Analysis 1, without the last subtraction and with the first halvings.

    It needs no word of the swap: whichever is halved next has taken the difference.
    """
    u = v = 1
    halved = ""
    for step in reversed(steps[:-1]):
        if step == "s":
            u, v = (u + v, v) if halved == "u" else (u, v + u)
        else:
            u, v = (2 * u, v) if step == "u" else (u, 2 * v)
            halved = step
    return u


def calls(chip: Platform, pc: NDArray[np.uint32] | None, function: str) -> list[int]:
    assert pc is not None
    is_first = pc == chip.address_of(function)
    return np.flatnonzero(is_first & ~np.roll(is_first, 1)).tolist()


def without_level(samples: Samples) -> Samples:
    """Takes off the mean of nine samples, and with it most of the other unit's current."""
    return samples - np.convolve(samples, np.ones(9) / 9, "same")


def cycles_from_rise(pin: NDArray[np.floating], window: int) -> int:
    """From the largest lasting rise in a detached supply's charges to the trace's end."""
    charges = pin[: len(pin) // window * window].reshape(-1, window).sum(axis=1, dtype=np.float64)
    rises = np.correlate(charges, np.repeat([-1, 1], RISE_WINDOWS))
    return (len(charges) - int(rises.argmax()) - RISE_WINDOWS) * window


def detached_supply(window: int) -> dict[str, object]:
    return {
        "supply.type": "supply.detached",
        "supply.cycles": window,
        "supply.resistance": f"{window / 10} ohm",  # To recharge in time.
    }


class Target(ABC):
    """A routine of one variant, with the attacker's examples of it."""

    moves: int | None = None

    def __init__(self, region: str, settings: Mapping[str, object], examples: int) -> None:
        self.region, self.settings = region, dict(settings)
        own = self.chip({})
        self.examples = [self.example(own, k) for k in nonces(examples, "own")]

    def chip(self, settings: Mapping[str, object]) -> Platform:
        changes = {**self.settings, **settings}
        return Platform("parallel-ecdsa", set=changes, regions=[self.region], energy=True)

    @abstractmethod
    def example(self, own: Platform, k: int) -> Example: ...

    @abstractmethod
    def bits_right(self, k: int, states: str) -> float:
        """The share of its part of k that these states give."""

    def read(
        self, traces: int, *, noise: float = 0, window: int = 1, shuffled: bool = False
    ) -> Reading:
        """With a `window` over 1, the victim has a detached supply that switches so often."""
        settings: dict[str, object] = {"probe.noise": f"{noise} A"}
        examples = self.examples
        if window > 1:
            settings |= detached_supply(window)
        else:
            examples = [each._replace(samples=without_level(each.samples)) for each in examples]
        if shuffled:
            draw = random.Random(0)
            examples = [
                each._replace(states=draw.sample(each.states, len(each.states)))
                for each in examples
            ]
        reader, victim = Reader(examples, window, noise), self.chip(settings)
        shares = [self.bits_right(k, self.states(reader, victim, k)) for k in nonces(traces, "k")]
        return Reading(shares.count(1), 100 * fmean(shares))

    def states(self, reader: Reader, victim: Platform, k: int) -> str:
        trace = victim.power({"k": k}, region=self.region)
        pin, window = trace.pin_a.astype(np.float64), reader.window
        if window == 1:
            return reader.read(without_level(pin), len(pin), self.moves)
        # The pin gives back each window's charge in the next.
        phase = round(trace.time_s[0] * CLOCK_HZ) % window
        later = pin[window - phase :]
        charges = later[: len(later) // window * window].reshape(-1, window).sum(axis=1)
        return reader.read(charges, len(pin), self.moves, phase)


class Inversion(Target):
    def __init__(self, function: str, settings: Mapping[str, object]) -> None:
        super().__init__(function, settings, 4)

    def example(self, own: Platform, k: int) -> Example:
        trace = own.power({"k": k}, region=self.region, detail=True)
        halvings = calls(own, trace.pc, "u192_halve")[::2]  # The others are of the coefficient.
        edges = sorted(halvings + calls(own, trace.pc, "u192_is_less"))
        return Example(trace.pin_a.astype(np.float64), edges, gcd_steps(k))

    def bits_right(self, k: int, states: str) -> float:
        return 1 - ((nonce_of(states) ^ k) % (1 << BITS)).bit_count() / BITS


class Ladder(Target):
    """The core's, over the nonce's low `steps` bits. Its state is the last bit."""

    def __init__(self, function: str, settings: Mapping[str, object], steps: int) -> None:
        self.steps: int = steps
        self.moves = steps
        self.first_state = "0" if function == "hardened_ladder" else "1"
        super().__init__(function, settings, -(-EXAMPLE_STEPS // steps))

    def bits(self, k: int) -> str:
        return format(k % 2**self.steps, f"0{self.steps}b")

    def example(self, own: Platform, k: int) -> Example:
        trace = own.power({"k": k}, region=self.region, detail=True)
        edges = calls(own, trace.pc, "u192_bit")[: self.steps]
        return Example(trace.pin_a.astype(np.float64), edges, self.first_state + self.bits(k))

    def bits_right(self, k: int, states: str) -> float:
        """Or of the swaps, if that is more: one wrong swap turns all later bits over."""
        wrong = int(states[1:], 2) ^ int(self.bits(k), 2)
        return 1 - min(wrong.bit_count(), (wrong ^ wrong >> 1).bit_count()) / self.steps
