"""Coron and Goubin, "On Boolean and Arithmetic Masking against Differential Power Analysis",
section 5: a mask conversion that holds x or its complement, on leakage-8051. The paper has no
experiment, so the published column is what its equation 1 gives for each model. ε is the current of
one bit of a register, and κ what two neighbours add when they differ.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from tandem import leak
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
    yield from verdict_figures(100_000 if full else 20_000)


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
        "ε. The linear model is the same without κ."
    )
    yield Figure("coupled: two-bit bias", "κ", -1, found.mean / KAPPA, "derived", 0.1, note)
    yield absent("coupled: one-bit bias", one_bit(coupled, values))
    yield absent("control: coupled, two bits of shuffled bytes", two_bit(coupled, shuffled(values)))

    equal, values = unmasking(BY_WEIGHT, traces)
    squared = (equal - equal.mean()) ** 2
    note = "D of the centred and squared sample, with equal bits and no coupling."
    bias = two_bit(squared, values).mean
    yield Figure("squared: two-bit bias", "ε²", 1, bias, "derived", 0.1, note)
    yield absent("squared: one-bit bias", one_bit(squared, values), "ε²")
    name = "control: squared, two bits of shuffled bytes"
    yield absent(name, two_bit(squared, shuffled(values)), "ε²")

    lower = np.arange(7)
    yield Plot(
        "The two-bit bias needs coupling",
        "the lower of two neighbouring bits",
        "D, in ε",
        [
            Series("linear", lower, flat, "points"),
            Series("coupled", lower, found.each, "points"),
            Series("-κ", lower, np.full(7, -KAPPA), "guide"),
        ],
    )


def verdict_figures(traces: int) -> Iterator[Figure]:
    def sites(
        routine: str, settings: Mapping[str, object], order: int = 1, secret: str = "value"
    ) -> int:
        chip = chip_for(routine, {**settings, "inputs.value": 0})
        found = leak(chip, secret=secret, traces=traces, order=order, start=START, calls=1, jobs=1)
        return len(found.sites)

    note = (
        f"The instructions that `tandem leak` flags in {traces:,} traces, with x = 0 against "
        "random. With transitions, registers and latches leak the bits that switch. The blinded "
        "conversion is Goubin's later one, in which no byte depends on x."
    )
    for name, count in {
        "t-test, coupled": sites("convert", COUPLED),
        "t-test, transitions": sites("convert", {}),
        "t-test of variances, linear": sites("convert", LINEAR, order=2),
    }.items():
        yield Figure(name, "sites", None, count, "firmware", note=note, above=0)
    for name, count in {
        "control: t-test, linear": sites("convert", LINEAR),
        "control: t-test, coupled, blinded conversion": sites("convert-blinded", COUPLED),
        "control: t-test, transitions, blinded conversion": sites("convert-blinded", {}),
        "control: t-test of variances, by an unused byte": sites("convert", LINEAR, 2, "key"),
    }.items():
        yield Figure(name, "sites", 0, count, "firmware", 0, note)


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
    note = (
        f"1 if the mean bias is beyond {STANDARD_ERRORS} standard errors. It is {bias.mean:.4f} ± "
        f"{bias.error:.4f} {unit}."
    )
    is_seen = abs(bias.mean) > STANDARD_ERRORS * bias.error
    return Figure(name, "found", 0, int(is_seen), "derived", 0, note)
