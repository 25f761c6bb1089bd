"""Coron and Goubin, "On Boolean and Arithmetic Masking against Differential Power Analysis",
section 5: a mask conversion that holds x or its complement, on leakage-8051. The paper has no
experiment, so no row has a published figure. Its bias D is the mean current when a bit of x is 0,
or two bits are equal, less the mean when not. ε is the current of one bit of a register, and κ what
two neighbours add when they differ.
"""

from collections.abc import Iterator, Mapping
from math import inf
from typing import NamedTuple

import numpy as np

from tandem import Leakage, leak
from tandem._studies._byte_routines import (
    BY_WEIGHT,
    REGISTERS,
    START,
    Bytes,
    Floats,
    bits_of,
    chip_for,
    record,
    shuffled,
)
from tandem._studies._figure import Figure
from tandem._studies._plot import Plot, Series

KAPPA = 0.25
LINEAR = {**BY_WEIGHT, f"{REGISTERS}.weights": [1.3, 0.8, 1.1, 0.9, 1.2, 0.7, 1, 1.05]}
COUPLED = {**LINEAR, f"{REGISTERS}.coupling": KAPPA}
STANDARD_ERRORS = 3


class Bias(NamedTuple):
    """For each bit or pair, and the standard error of their mean."""

    each: Floats
    error: float

    @property
    def mean(self) -> float:
        return float(self.each.mean())


def figures(full: bool) -> Iterator[Figure | Plot]:
    yield from bias_figures(400_000 if full else 50_000)
    yield from verdict_figures(100_000 if full else 30_000)


def bias_figures(traces: int) -> Iterator[Figure | Plot]:
    linear, values = unmasking(LINEAR, traces)
    yield absent("linear: one-bit bias", one_bit(linear, values))
    yield absent("linear: two-bit bias", two_bit(linear, values))
    flat = two_bit(linear, values).each

    coupled, values = unmasking(COUPLED, traces)
    found = two_bit(coupled, values)
    note = (
        f"Equation 1's D, as the mean over the seven pairs of neighbours, from {traces:,} traces "
        f"with no noise. Registers leak their weight, with bits of 0.7 to 1.3 ε, and κ is {KAPPA} "
        "ε. The equation gives -κ. The linear model is the same without κ."
    )
    bias = found.mean / KAPPA
    yield Figure(
        "coupled: two-bit bias", "κ", None, bias, "derived", note=note, above=-1.1, below=-0.9
    )
    yield absent("coupled: one-bit bias", one_bit(coupled, values))
    yield absent("control: coupled, two bits of shuffled bytes", two_bit(coupled, shuffled(values)))

    equal, values = unmasking(BY_WEIGHT, traces)
    squared = (equal - equal.mean()) ** 2
    note = "D of the centred and squared sample, with equal bits and no coupling. It should be 1."
    bias = two_bit(squared, values).mean
    yield Figure(
        "squared: two-bit bias", "ε²", None, bias, "derived", note=note, above=0.9, below=1.1
    )
    yield absent("squared: one-bit bias", one_bit(squared, values), "ε²")
    name = "control: squared, two bits of shuffled bytes"
    yield absent(name, two_bit(squared, shuffled(values)), "ε²")

    lower = np.arange(7)
    yield Plot(
        "D is the mean current when two bits of x are equal, less that when they differ",
        "the lower of two neighbouring bits",
        "two-bit bias D, in ε",
        [
            Series("linear", lower, flat, "points"),
            Series("coupled", lower, found.each, "points"),
            Series("-κ, by equation 1", lower, np.full(7, -KAPPA), "guide"),
        ],
    )


def verdict_figures(traces: int) -> Iterator[Figure]:
    def assess(
        routine: str, settings: Mapping[str, object], order: int = 1, secret: str = "value"
    ) -> Leakage:
        chip = chip_for(routine, {**settings, "inputs.value": 0})
        return leak(chip, secret=secret, traces=traces, order=order, start=START, calls=1, jobs=1)

    note = (
        f"By `tandem leak` on {traces:,} traces, with x = 0 against random: the instructions that "
        "it flags, or for a control the largest t of either sign. With transitions, registers and "
        "latches leak the bits that switch. The blinded conversion is Goubin's later one, in which "
        "no byte depends on x."
    )
    blinded = assess("convert-blinded", LINEAR, order=2)
    for name, found in {
        "t-test, coupled": assess("convert", COUPLED),
        "t-test, transitions": assess("convert", {}),
        "t-test of variances, linear": assess("convert", LINEAR, order=2),
        "t-test of variances, linear, blinded conversion": blinded,
    }.items():
        yield Figure(name, "sites", None, len(found.sites), "firmware", note=note, above=0)
    name, needed = "the same: traces needed", blinded.traces_needed or inf
    estimate = "The estimate of `tandem leak`, from the height of t. With far fewer, it passes."
    yield Figure(
        name, "traces", None, needed, "firmware", note=estimate, above=10_000, below=20_000
    )
    for name, found in {
        "control: t-test, linear": assess("convert", LINEAR),
        "control: t-test, coupled, blinded conversion": assess("convert-blinded", COUPLED),
        "control: t-test, transitions, blinded conversion": assess("convert-blinded", {}),
        "control: t-test of variances, by an unused byte": assess("convert", LINEAR, 2, "key"),
    }.items():
        yield Figure(name, "t", None, found.max_t, "firmware", note=note, below=found.threshold)


def unmasking(settings: Mapping[str, object], traces: int) -> tuple[Floats, Bytes]:
    """The sample at which x or its complement is stored, and x."""
    made = record("convert", settings, traces, labels=["convert_unmasked"])
    return made.samples[:, 0], made.inputs["value"]


def one_bit(samples: Floats, values: Bytes) -> Bias:
    return difference_of_means(samples, bits_of(values))


def two_bit(samples: Floats, values: Bytes) -> Bias:
    bits = bits_of(values)
    return difference_of_means(samples, bits[:, 1:] ^ bits[:, :-1])


def difference_of_means(samples: Floats, selections: Bytes) -> Bias:
    """For each column, the traces with a 0 less those with a 1."""
    ones = selections.mean(axis=0)
    factors = np.where(selections, -1 / ones, 1 / (1 - ones))
    terms = (samples - samples.mean())[:, None] * factors
    return Bias(terms.mean(axis=0), float(terms.mean(axis=1).std() / np.sqrt(len(samples))))


def absent(name: str, bias: Bias, unit: str = "ε") -> Figure:
    note = f"The mean over the bits or pairs. The bounds are {STANDARD_ERRORS} standard errors."
    bound = STANDARD_ERRORS * bias.error
    return Figure(name, unit, None, bias.mean, "derived", note=note, above=-bound, below=bound)
