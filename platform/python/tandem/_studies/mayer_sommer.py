"""Mayer-Sommer, "Smartly Analyzing the Simplicity and the Power of Simple Power Analysis on
Smartcards", section 3: what one trace tells of a byte that is moved. The 8051 of leakage-8051
stands in for the paper's PIC16C84. A step is the current of one bit, by its coefficient.
"""

from collections.abc import Iterator, Mapping
from math import erfc, sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from tandem._studies._byte_routines import (
    BY_WEIGHT,
    REGISTERS,
    Bytes,
    Floats,
    Recording,
    bits_of,
    record,
)
from tandem._studies._figure import Figure
from tandem._studies._plot import Plot, Series

Counts = NDArray[np.int64]

BUS = "bus.power.data"
NOT_PRECHARGED = {f"{BUS}.model": "distance"}
QUIET = 0.1
NOISES = [QUIET, 0.125, 0.15, 0.175, 0.2, 0.25, 0.3, 0.4, 0.5]

CLUSTERS = (
    f"All 256 values, one trace each, with noise of {QUIET} steps RMS, at the sample whose Pearson "
    "correlation with the weight is highest. A cluster counts if it overlaps no other. That the "
    "bus leaks weights and the registers transitions is set in the config, after the paper."
)
SPACING = (
    "The slope of the bus's sample over the weight. The paper's step is about 5 mV, over a "
    "resistor that it does not give. Its weight 0 lies further down than the rest, and ours does "
    "not."
)


def figures(full: bool) -> Iterator[Figure | Plot]:
    yield from cluster_figures()
    yield from noise_figures(256 * (200 if full else 20))


def cluster_figures() -> Iterator[Figure | Plot]:
    moves = move_each({}, 256, noise=QUIET)
    weights, transitions = weights_in(moves), transitions_in(moves)
    on_bus = best_sample(moves, weights)
    yield Figure("weights", "clusters", 9, clusters(on_bus, weights), "derived", 0, CLUSTERS)
    step = float(np.polyfit(weights, on_bus, 1)[0])
    name = "from one weight to the next"
    yield Figure(name, "steps", None, step, "derived", note=SPACING, above=0.98, below=1.02)
    plain_bus = move_each(NOT_PRECHARGED, 256, noise=QUIET)
    found = clusters(best_sample(plain_bus, weights), weights)
    name = "control: weights, on a bus that is not precharged"
    yield Figure(name, "clusters", None, found, "derived", below=3)

    note = f"Each byte replaces a random one in a register, with noise of {QUIET} steps RMS."
    for name, settings, bound in [
        ("transition counts read from one trace", {}, 99),
        ("control: transition counts misread, if registers leak weights", BY_WEIGHT, 50),
    ]:
        writes = move_each(settings, 256, QUIET, REGISTERS, "move_to_register")
        right = 100 * np.mean(read(writes.samples[:, 0], transitions) == transitions)
        share = float(100 - right if settings else right)
        yield Figure(name, "%", None, share, "derived", note=note, above=bound)

    yield Plot(
        "One trace for each byte",
        "byte on the bus",
        "current above the least, in steps",
        [Series("at the store", moves.inputs["value"], on_bus - on_bus.min(), "points")],
    )
    cycles = np.arange(moves.samples.shape[1])
    yield Plot(
        "Where the byte shows",
        "cycle",
        "Pearson correlation",
        [
            Series("with its weight", cycles, correlations(moves, weights)),
            Series("with its transition count", cycles, correlations(moves, transitions)),
        ],
    )


def noise_figures(traces: int) -> Iterator[Figure | Plot]:
    def misread(settings: Mapping[str, object], noise: float) -> float:
        moves = move_each(settings, traces, noise, BUS, "move_over_bus")
        weights = weights_in(moves)
        return 100 * float(np.mean(read(moves.samples[:, 0], weights) != weights))

    percentages = [misread({}, noise) for noise in NOISES]
    crossing = float(np.interp(1, percentages, NOISES))
    predicted = 0.5 / NormalDist().inv_cdf(1 - 0.01 / 2)
    note = (
        f"Interpolated, from {traces:,} traces at each of {len(NOISES)} levels. The paper's half "
        "step limits the noise's peak. Ours is an RMS, and the tolerance is of that at which "
        "Gaussian noise passes half a step in 1% of the traces."
    )
    name = "noise at which 1% of the weights are misread"
    yield Figure(name, "steps", 0.5, crossing, "derived", 0.05, note, exact=predicted)
    name = f"weights misread, noise of {QUIET} steps RMS"
    yield Figure(name, "%", None, percentages[0], "derived", below=0.1)
    name = f"weights misread, noise of {NOISES[-1]} steps RMS"
    yield Figure(name, "%", None, percentages[-1], "derived", above=25)
    name = f"control: weights misread, noise of {QUIET}, on a bus that is not precharged"
    note = "Guessing misreads 80%: so often do two random bytes differ in weight."
    yield Figure(name, "%", None, misread(NOT_PRECHARGED, QUIET), "derived", note=note, above=75)

    beyond_half_a_step = [100 * erfc(0.5 / noise / sqrt(2)) for noise in NOISES]
    yield Plot(
        "When one trace stops being enough",
        "noise, in steps RMS",
        "weights misread, %",
        [
            Series("ours", NOISES, percentages, "points"),
            Series("noise beyond half a step", NOISES, beyond_half_a_step, "guide"),
        ],
    )


def move_each(
    settings: Mapping[str, object], traces: int, noise: float, unit: str = BUS, *labels: str
) -> Recording:
    """The bytes in turn, each over a random one."""
    return record(
        "move",
        settings,
        traces,
        labels=labels,
        unit=unit,
        noise=noise,
        random=["previous"],
        inputs=lambda number: {"value": number % 256},
    )


def ones_in(values: Bytes) -> Counts:
    return np.asarray(bits_of(values).sum(axis=-1), np.int64)


def weights_in(moves: Recording) -> Counts:
    return ones_in(moves.inputs["value"])


def transitions_in(moves: Recording) -> Counts:
    return ones_in(moves.inputs["value"] ^ moves.inputs["previous"])


def correlations(moves: Recording, counts: Counts) -> Floats:
    return np.asarray(np.corrcoef(counts, moves.samples.T)[0, 1:])


def best_sample(moves: Recording, counts: Counts) -> Floats:
    return moves.samples[:, correlations(moves, counts).argmax()]


def clusters(samples: Floats, counts: Counts) -> int:
    groups = [samples[counts == count] for count in np.unique(counts)]
    spanned = [(samples >= each.min()) & (samples <= each.max()) for each in groups]
    return sum(int(inside.sum()) == len(each) for inside, each in zip(spanned, groups, strict=True))


def read(samples: Floats, known: Counts) -> Counts:
    """Rounds to whole steps. Of the true counts it takes only the mean, to place the scale."""
    return np.asarray(np.rint(samples - samples.mean() + known.mean()).clip(0, 8), np.int64)
