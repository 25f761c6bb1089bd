"""Reads the coprocessor's share of the nonce from one trace, while the core works beside it.

Its ladder always runs the same operations, but on values that follow from the public Q and the bits
so far. So the attacker's own chip can try both values of each next bit.
"""

from collections.abc import Mapping
from importlib import resources
from typing import NamedTuple

import numpy as np

from tandem import Platform
from tandem._studies._nonce_reading import BITS, without_level
from tandem._studies._single_trace import Samples

M1 = 65
# One step may mislead, but after a wrong bit no later step fits.
KEPT_GUESSES = 3
CONFIRMING_STEPS = 2


class Guess(NamedTuple):
    misfit: float
    k: int
    steps: Samples


def randomising_program() -> str:
    """The built-in commands, with a ladder whose first Z is the operand that `hardened` draws."""
    built_in = (resources.files("tandem") / "sequencer" / "built-in.seq").read_text()
    return built_in.replace("  X0 = x\n  Z0 = 1\n", "  X0 = x * a\n  Z0 = a\n")


class Predictor:
    """The attacker's chip, which shows the coprocessor's current alone."""

    def __init__(self, bits: int) -> None:
        """For so many bits from the top. Bit 162 is not one of them: it is all but always 0."""
        self.bits = bits
        others = (
            name
            for name in Platform("parallel-ecdsa").power_coefficients
            if not name.startswith("ecc.")
        )
        self.own = chip(dict.fromkeys(others, "0"))
        self.busy_cycles = busy_cycles(self.own, M1)
        self.step_cycles = self.busy_cycles - busy_cycles(self.own, M1 + 1)

    def bits_right(self, settings: Mapping[str, object], k: int) -> int:
        victim = chip(settings)
        # A program that takes longer does so before its first step.
        seen = self.steps(victim, k, delay=busy_cycles(victim, M1) - self.busy_cycles)
        # The core's share does not matter, but k may not be 0.
        guesses = [Guess(0, 1, self.steps(self.own, 1))]
        for step in range(1, self.bits + CONFIRMING_STEPS + 1):
            with_one = [(each.misfit, each.k | 1 << BITS - 1 - step) for each in guesses]
            guesses += [Guess(misfit, k, self.steps(self.own, k)) for misfit, k in with_one]
            guesses = sorted(
                each._replace(misfit=each.misfit + ((seen[step] - each.steps[step]) ** 2).sum())
                for each in guesses
            )[:KEPT_GUESSES]
        return self.bits - ((guesses[0].k ^ k) >> BITS - 1 - self.bits).bit_count()

    def steps(self, signer: Platform, k: int, delay: int = 0) -> Samples:
        """A row for each bit: its step's doubling, and the next step's addition."""
        pin = signer.power({"k": k}, region="sign").pin_a
        rows = 1 + self.bits + CONFIRMING_STEPS
        wanted = pin[delay + self.step_cycles // 2 :][: rows * self.step_cycles]
        return without_level(wanted.astype(np.float64)).reshape(-1, self.step_cycles)


def busy_cycles(signer: Platform, m1: int) -> int:
    return int(signer.run({"m1": m1}).components.ecc.busy_cycles)


def chip(settings: Mapping[str, object]) -> Platform:
    return Platform("parallel-ecdsa", set={"inputs.m1": M1, **settings}, energy=True)
