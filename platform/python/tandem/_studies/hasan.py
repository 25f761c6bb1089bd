"""Hasan, "Power Analysis Attacks and Algorithmic Approaches to their Countermeasures for Koblitz
Curve Cryptosystems", on K-163 in software on an ARM7TDMI. The paper counts point operations and
gives no numbers of traces, so those are ours.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np

from tandem import Error, Platform, Result
from tandem._studies import _koblitz_attacks as attacks
from tandem._studies._figure import Figure
from tandem._studies._koblitz_attacks import DEGREE, ORDER, ChosenPoints, Floats, Inputs
from tandem._studies._measure import mean_cycles, run_each
from tandem._studies._plot import Plot, Series

KEY = Random("the card's").randrange(1, ORDER)
GROUPS = 16
THRESHOLD = 4.5
DEPTH = 3  # The digits of a guess, where the loops are compared.
WRONG_GUESS = Random("wrong").randrange(1, ORDER)


class Sizes(NamedTuple):
    keys: int
    recovered_digits: int
    inserted_depth: int  # The digits of a second, deeper guess against RIRS.
    # In orbits, of 163 traces each.
    masked: int
    rotated: int
    inserted: int


class Scores(NamedTuple):
    """For each trace, under the right guess and under a wrong one."""

    right: Floats
    wrong: Floats


DEFAULT = Sizes(keys=20, recovered_digits=12, inserted_depth=20, masked=12, rotated=30, inserted=1)
FULL = Sizes(keys=100, recovered_digits=40, inserted_depth=82, masked=40, rotated=1000, inserted=3)

REPAIRED = (
    "As printed, it gives wrong points: for a digit of -1 it negates the sum. Adding both P and -P "
    "would take 2n = 326 additions. Ours chooses the sign of P first, which keeps the count."
)
# The config's loop, with its title, the paper's count for n = 163 and a remark.
LOOPS = {
    "binary": ("Algorithm 1, binary", 1.5 * DEGREE, ""),
    "naf": ("Algorithm 1, NAF", 4 / 3 * DEGREE, ""),
    "always-binary": ("Algorithm 2, binary", 2 * DEGREE, ""),
    "always-tau": ("Algorithm 2, unreduced τ-adic", 2 * DEGREE, ""),
    "always-reduced": ("Algorithm 2a", DEGREE, REPAIRED),
}
PLAIN = "Algorithm 2b"
TABLE_LOOPS: dict[str, Inputs] = {
    PLAIN: {},
    "KMLO": {"mask": 1},
    "RRK": {"rotate": 1},
    "RIRS": {"insertions": GROUPS},
    "all three": {"mask": 1, "rotate": 1, "insertions": GROUPS},
}


def figures(full: bool) -> Iterator[Figure | Plot]:
    sizes = FULL if full else DEFAULT
    runs = multiply_each_way(sizes.keys)
    yield from cost_figures(runs)
    yield from single_trace_figures(runs)
    yield from differential_figures(sizes)


def multiply_each_way(keys: int) -> dict[str, list[Result]]:
    chip = Platform("hasan", regions=["ec_add"])
    scalars = [Random(seed).randrange(1, ORDER) for seed in range(keys)]
    ways = {loop: {"loop": loop} for loop in LOOPS} | TABLE_LOOPS
    runs = {name: run_each(chip, ({"k": k, **way} for k in scalars)) for name, way in ways.items()}
    points = {name: [(run.outputs.x, run.outputs.y) for run in runs[name]] for name in runs}
    for name in runs:
        if points[name] != points["binary"]:
            raise Error(f"the study's firmware gives different points by {name} and by binary")
    return runs


def count(runs: Sequence[Result], output: str) -> float:
    return fmean(int(run.outputs[output], 16) for run in runs)


def operations(runs: Sequence[Result]) -> float:
    return count(runs, "table_operations") + count(runs, "loop_operations")


def cost_figures(runs: dict[str, list[Result]]) -> Iterator[Figure]:
    plain = runs[PLAIN]
    means = f"Means over {len(plain)} keys. The paper takes k to have 163 bits. It averages 161."
    for loop, (title, published, note) in LOOPS.items():
        ours = operations(runs[loop])
        yield Figure(title, "operations", published, ours, "firmware", 0.03, note or means)

    note = "The paper's bound is n + 3. The first addition of the table and of the loop is a copy."
    yield Figure(PLAIN, "operations", DEGREE + 3, operations(plain), "firmware", note=note)
    additions = fmean(run.regions.ec_add.count for run in plain) - count(plain, "table_operations")
    yield Figure(f"{PLAIN}: its loop", "additions", DEGREE, additions, "firmware", 0)

    for name, how in {
        "KMLO": "Digits from -3 to 3 with a random bias of 4 or 5 need a table of eight points.",
        "RRK": "Rotating P takes 162 Frobenius maps for every r, and no point operation.",
        "RIRS": f"{GROUPS} groups of four digits. Each step also takes two square roots.",
        "all three": "",
    }.items():
        ratio = mean_cycles(runs[name], "multiply") / mean_cycles(plain, "multiply")
        note = f"{operations(runs[name]):.0f} point operations. {how}".strip()
        title = f"{name}: time over {PLAIN}"
        yield Figure(title, "times", None, ratio, "firmware", note=note, above=1)


def percent_equal(found: Sequence[int], truth: Sequence[int]) -> float:
    return 100 * sum(a == b for a, b in zip(found, truth, strict=False)) / len(truth)


def single_trace_figures(runs: dict[str, list[Result]]) -> Iterator[Figure]:
    bits = [int(bit) for bit in f"{KEY:b}"[1:]]
    note = "Without noise, by the distance from each step's start to the next. Chance is 50%."
    right = percent_equal(attacks.read_by_duration("binary", KEY), bits)
    title = "one trace: bits read, Algorithm 1"
    yield Figure(title, "%", None, right, "firmware", note=note, above=99.9)
    wrong = 100 - percent_equal(attacks.read_by_duration("always-binary", KEY), bits)
    title = "one trace: bits misread, Algorithm 2"
    yield Figure(title, "%", None, wrong, "firmware", note=note, above=35)

    def durations(name: str) -> int:
        return len({run.regions.step.cycles for run in runs[name]})

    note = "How many different numbers of cycles the loop takes for those keys."
    title = f"durations, {PLAIN}"
    yield Figure(title, "values", None, durations(PLAIN), "firmware", note=note, below=2)
    title = "durations, Algorithm 1"
    yield Figure(title, "values", None, durations("binary"), "firmware", note=note, above=1)

    note = (
        "Without noise, by matching each access to the table with those of a copy that has the "
        "same P. The masked digits are as good as the key."
    )
    rows, digits = attacks.look_ups(KEY, seed=0)
    known_rows, known = attacks.known_look_ups()
    right = percent_equal(attacks.read_by_likeness(rows, known_rows, known), digits)
    yield Figure("one trace: digits read, KMLO", "%", None, right, "firmware", None, note, 99)
    Random(0).shuffle(known)
    wrong = 100 - percent_equal(attacks.read_by_likeness(rows, known_rows, known), digits)
    title = "one trace: digits misread, shuffled labels"
    yield Figure(title, "%", None, wrong, "firmware", None, note, 65)


def peak(scores: Floats) -> float:
    return float(scores.sum() / np.sqrt(len(scores)))


def traces_to_peak(mean_score: float) -> float:
    """The peak grows with the root of the number of traces."""
    return (THRESHOLD / mean_score) ** 2


def withstood(scores: Floats) -> float:
    return traces_to_peak(float(scores.mean())) if peak(scores) > THRESHOLD else len(scores)


class Bench:
    """An evaluator's tests of the card: each right guess comes from KEY, which they know."""

    def __init__(self) -> None:
        self.attack = attacks.Differential()
        chip = Platform("hasan")
        attacks.product(chip, KEY)
        self.digits = attacks.digits_read(chip)

    def observe(self, name: str, chosen: ChosenPoints, last_step: int) -> attacks.Observed:
        return self.attack.observe(chosen, {"k": KEY, **TABLE_LOOPS[name]}, last_step)

    def first_digits(self, depth: int) -> int:
        return attacks.value_of(self.digits[:depth])

    def against_masking(self, orbits: int) -> Scores:
        chosen = ChosenPoints(orbits)
        samples, digits = self.observe("KMLO", chosen, DEPTH)
        sums = Counter(map(attacks.value_of, digits[:, :DEPTH].tolist()))
        ((likeliest, _),) = sums.most_common(1)
        return score(chosen, likeliest, samples[:, DEPTH])

    def against_rotation(self, orbits: int) -> tuple[Scores, Scores]:
        """Of all runs, and of those that drew r = 0."""
        chosen = ChosenPoints(orbits)
        samples, digits = self.observe("RRK", chosen, DEPTH)
        scores = score(chosen, self.first_digits(DEPTH), samples[:, DEPTH])
        unrotated = (digits == self.digits).all(axis=1)
        return scores, Scores(scores.right[unrotated], scores.wrong[unrotated])

    def against_insertion(self, orbits: int, depth: int) -> Scores:
        chosen = ChosenPoints(orbits)
        likeliest_step = depth + 4 * ((GROUPS + 1) * depth // DEGREE)
        samples = self.observe("RIRS", chosen, likeliest_step).samples
        return score(chosen, self.first_digits(depth), samples[:, likeliest_step])


def score(chosen: ChosenPoints, guess: int, samples: Floats) -> Scores:
    return Scores(
        *(attacks.agreement(chosen.weights_times(each), samples) for each in (guess, WRONG_GUESS))
    )


def differential_figures(sizes: Sizes) -> Iterator[Figure | Plot]:
    bench, chosen, depth = Bench(), ChosenPoints(1), sizes.recovered_digits
    samples = bench.observe(PLAIN, chosen, depth).samples
    shuffled = samples[Random(0).sample(range(len(samples)), len(samples))]
    note = (
        f"The first {depth} digits, each by the best of three guesses, from {len(samples)} traces "
        f"of chosen points with {attacks.NOISE_MA} mA of noise. Chance is 33%."
    )
    right, by_chance = (
        percent_equal(attacks.recover_digits(chosen, each), bench.digits[:depth])
        for each in (samples, shuffled)
    )
    yield Figure(f"DPA: digits found, {PLAIN}", "%", None, right, "firmware", None, note, 99)
    title = "DPA: digits missed, shuffled traces"
    yield Figure(title, "%", None, 100 - by_chance, "firmware", None, note, 33)

    rotated, unrotated = bench.against_rotation(sizes.rotated)
    deep = f"RIRS at digit {sizes.inserted_depth}"
    scores = {
        PLAIN: score(chosen, bench.first_digits(DEPTH), samples[:, DEPTH]),
        "RIRS": bench.against_insertion(sizes.inserted, DEPTH),
        deep: bench.against_insertion(sizes.inserted, sizes.inserted_depth),
        "KMLO": bench.against_masking(sizes.masked),
    }
    diluted = traces_to_peak(float(unrotated.right.mean()) / DEGREE)
    right_guess = {name: each.right for name, each in (scores | {"RRK": rotated}).items()}
    yield from trace_counts(right_guess, deep, diluted)
    yield from peak_figures(scores | {f"RRK's {len(unrotated.right)} runs with r = 0": unrotated})
    yield from plots(right_guess, diluted)


def trace_counts(scores: dict[str, Floats], deep: str, diluted: float) -> Iterator[Figure]:
    def row(name: str, remark: str, above: float, below: float | None = None) -> Figure:
        title, ours = f"known key: traces withstood, {name}", withstood(scores[name])
        note = f"Of {len(scores[name]):,} made. {remark}"
        return Figure(title, "traces", None, ours, "firmware", note=note, above=above, below=below)

    yield row(
        PLAIN,
        "These rows are an evaluator's test and no key recovery: the guess is taken from the "
        f"card's secret. It is of the first {DEPTH} digits, unless the row names another depth. "
        f"The figure is the traces with which its peak reaches {THRESHOLD} sigmas, worked out from "
        "its height after all those made. If it stays lower, all of them.",
        above=1,
    )
    bound, fourfold = 4 * withstood(scores[PLAIN]), f"The bound is 4 times {PLAIN}'s."
    yield row("RIRS", f"Few runs have inserted a group so early. {fourfold}", 1, below=bound)
    for name, guess in {
        deep: "A deeper guess than in the other rows, tested at its likeliest step.",
        "KMLO": "The guess is the likeliest sum of the masked digits.",
        "RRK": f"The unrotated runs' peak, diluted {DEGREE} times, predicts {diluted:,.0f}.",
    }.items():
        yield row(name, f"{guess} {fourfold}", bound)


def peak_figures(scores: dict[str, Scores]) -> Iterator[Figure]:
    note = "The control tests the same traces against an unrelated multiple of each point."
    for name, (right, wrong) in scores.items():
        title = f"known key: peak, {name}"
        yield Figure(title, "sigmas", None, peak(right), "firmware", note=note, above=THRESHOLD)
        title, ours = f"control: wrong guess, {name}", peak(wrong)
        yield Figure(
            title, "sigmas", None, ours, "firmware", note=note, above=-THRESHOLD, below=THRESHOLD
        )


def plots(scores: dict[str, Floats], diluted: float) -> Iterator[Plot]:
    names = [name.removeprefix("Algorithm ").replace(" at digit", ",") for name in scores]
    series = [
        Series(
            "to the threshold, or else all made", names, [*map(withstood, scores.values())], "bars"
        ),
        Series("predicted", [names.index("RRK")], [diluted], "points"),
    ]
    title = f"Traces withstood, at digit {DEPTH} unless stated"
    yield Plot(title, "loop", "traces", series, log_y=True)

    curves = []
    for name, each in scores.items():
        traces = np.unique(np.geomspace(1, len(each), 60).round().astype(int))
        curves.append(Series(name, traces, each.cumsum()[traces - 1] / np.sqrt(traces)))
    ends = [1, max(map(len, scores.values()))]
    curves.append(Series("threshold", ends, [THRESHOLD] * 2, "guide"))
    yield Plot("The right guess's peak", "traces", "sigmas", curves, log_x=True)
