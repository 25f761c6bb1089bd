"""Messerges, "Using Second-Order Power Analysis to Attack DPA Resistant Software", sections 2 and
3: key whitening, plain (W1) and masked (W2), with the key byte 0x6B. It runs on leakage-8051 with
registers that leak their weight, and ε is the current of one of their bits, by its coefficient.
"""

from collections.abc import Iterator
from math import comb
from typing import NamedTuple

import numpy as np

from tandem._studies._byte_routines import BY_WEIGHT, Bytes, Floats, bits_of, record, shuffled
from tandem._studies._figure import Figure
from tandem._studies._plot import Plot, Series

KEY = 0x6B
KEY_SIGNS = 2.0 * bits_of(np.array(KEY, np.uint8)) - 1
BIAS_TRACES = 100_000
NOISE = 0.5
FEW, MANY = 50, 2500  # What the paper needs at first and at second order.
THRESHOLD = 4.5
# How much one differing bit adds to the mean |d_B - d_C|, among seven other random pairs of bits.
SECOND_ORDER_BIAS = comb(14, 7) / 2**14

BIAS = f"The mean over the bits, signed by the key's, from {BIAS_TRACES:,} traces with no noise."
EXACT_BIAS = (
    f"{BIAS} Equations 11 and 12 give 1 ε, which holds only for a word of one bit. The tolerance "
    "is of the exact value for eight."
)


class Observed(NamedTuple):
    """For each trace, the attack's statistic and the plaintext."""

    statistic: Floats
    plaintexts: Bytes


def figures(full: bool) -> Iterator[Figure | Plot]:
    yield from bias_figures()
    yield from recovery_figures(200 if full else 40)
    yield from t_test_figures(100_000 if full else 20_000)


def bias_figures() -> Iterator[Figure | Plot]:
    plain = biases(unmasked(BIAS_TRACES, 0), BIAS_TRACES)[0]
    first, second = (biases(each, BIAS_TRACES)[0] for each in masked(BIAS_TRACES, 0))
    for name, exact, ours, note in [
        ("W1, first order: bias", None, plain, BIAS),
        ("W2, second order: bias", SECOND_ORDER_BIAS, second, EXACT_BIAS),
    ]:
        bias = float(np.mean(ours * KEY_SIGNS))
        yield Figure(name, "ε", 1, bias, "derived", 0.05, note, exact=exact)
    bits = [str(bit) for bit in range(8)]
    yield Plot(
        "The bias spells 0x6B",
        "key bit",
        "difference of means T, in % of ε",
        [
            Series("W1, first order", bits, 100 * plain, "bars"),
            Series("W2, first order", bits, 100 * first, "bars"),
            Series("W2, second order", bits, 100 * second, "bars"),
        ],
    )


def recovery_figures(runs: int) -> Iterator[Figure | Plot]:
    plain = unmasked(200 * FEW, NOISE)
    first, second = masked(runs * MANY, NOISE)
    mixed_up = Observed(second.statistic, shuffled(second.plaintexts))
    note = (
        f"The share of runs with all eight bits right, of 200 for W1 and {runs} for W2. The paper "
        f"shows one run of each, and does not give its noise; ours is {NOISE} ε RMS. Guessing gets "
        "0.4%."
    )
    for name, share in {
        f"W1, first order: key from {FEW} traces": recovered(plain, FEW),
        f"W2, second order: key from {MANY:,} traces": recovered(second, MANY),
    }.items():
        yield Figure(name, "% of runs", None, share, "derived", note=note, above=90)
    for name, share in {
        f"control: W2, first order: key from {MANY:,} traces": recovered(first, MANY),
        "control: W2, second order: key from shuffled plaintexts": recovered(mixed_up, MANY),
    }.items():
        yield Figure(name, "% of runs", None, share, "derived", note=note, below=10)

    sizes = [10, 25, FEW, 100, 250, 500, 1000, MANY]
    attacks = {"W1, first order": plain, "W2, first order": first, "W2, second order": second}
    yield Plot(
        f"Traces to the key, with noise of {NOISE} ε",
        "traces",
        "runs that find the key, %",
        [
            Series(name, sizes, [recovered(observed, size) for size in sizes])
            for name, observed in attacks.items()
        ],
        log_x=True,
    )


def t_test_figures(traces: int) -> Iterator[Figure]:
    plain, hidden = (largest_t(routine, traces) for routine in ("whiten", "whiten-masked"))
    note = (
        f"Welch's t at every sample, by each bit of plaintext ⊕ key, over {traces:,} traces with "
        "both random and no noise. Each bit counts with its largest t, of either sign."
    )
    name, least = "W1, first order: the bit that leaks least", float(plain.min())
    yield Figure(name, "t", None, least, "derived", note=note, above=THRESHOLD)
    name, most = "control: W2, first order: the bit that leaks most", float(hidden.max())
    yield Figure(name, "t", None, most, "derived", note=note, below=THRESHOLD)


def observe(routine: str, labels: list[str], traces: int, noise: float) -> tuple[Floats, Bytes]:
    made = record(routine, BY_WEIGHT, traces, labels=labels, noise=noise, inputs={"key": KEY})
    return made.samples.T, made.inputs["value"]


def unmasked(traces: int, noise: float) -> Observed:
    (line,), plaintexts = observe("whiten", ["whiten_line_a"], traces, noise)
    return Observed(line, plaintexts)


def masked(traces: int, noise: float) -> tuple[Observed, Observed]:
    """W2 as Propositions 1 and 2 see it."""
    lines = ["whiten_line_b", "whiten_line_c"]
    (line_b, line_c), plaintexts = observe("whiten-masked", lines, traces, noise)
    # The two instructions differ in what they draw besides the data.
    difference = line_b - line_c
    return Observed(line_c, plaintexts), Observed(abs(difference - difference.mean()), plaintexts)


def biases(observed: Observed, size: int) -> Floats:
    """The paper's T for each key bit, in each run of `size` traces; 0 for a constant bit."""
    statistic = observed.statistic.reshape(-1, size, 1)
    ones = bits_of(observed.plaintexts.reshape(-1, size))
    count = ones.sum(axis=1, dtype=np.int64)
    # The zeros' centred sum is the ones' negated.
    excess = np.sum((statistic - statistic.mean(axis=1, keepdims=True)) * ones, axis=1)
    return np.asarray(np.where(count % size, -excess * size / (count * (size - count)).clip(1), 0))


def recovered(observed: Observed, size: int) -> float:
    """The percentage of runs in which the sign of T gives every key bit."""
    return 100 * float(np.mean(np.all(biases(observed, size) * KEY_SIGNS > 0, axis=1)))


def largest_t(routine: str, traces: int) -> Floats:
    """For each bit of the whitened byte."""
    made = record(routine, BY_WEIGHT, traces, random=["value", "key"])
    varying = made.samples[:, np.ptp(made.samples, axis=0) > 0]
    largest = []
    for is_set in bits_of(made.inputs["value"] ^ made.inputs["key"]).T == 1:
        ones, zeros = varying[is_set], varying[~is_set]
        error = np.sqrt(ones.var(axis=0) / len(ones) + zeros.var(axis=0) / len(zeros))
        largest.append(np.max(abs(ones.mean(axis=0) - zeros.mean(axis=0)) / error))
    return np.array(largest)
