"""Schindler, "A Timing Attack against RSA with the Chinese Remainder Theorem", Theorem 1, Example 1
and sections 6 and 9: keys of 1,024 bits on `rsa-timing`. A timing is the cycles of one call of
`sign`, and c is the cycles of one extra reduction.
"""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from random import Random
from statistics import fmean, linear_regression, stdev, variance
from typing import NamedTuple

from tandem import Platform
from tandem._studies._factor_search import FactorSearch
from tandem._studies._figure import Figure
from tandem._studies._measure import run_each
from tandem._studies._plot import Plot, Series
from tandem._studies._processes import map_on_all_cores
from tandem._studies._timed_signer import (
    BLINDED,
    LARGER_RADIX,
    LEAKY,
    PADDED,
    RADIX,
    Build,
    Key,
    TimedSigner,
    draw_key,
)

REPAIRS = (PADDED, LARGER_RADIX, BLINDED)
# How far the two residues of a pair may lie from the prime.
WIDE, NARROW = RADIX >> 12, 2**32

POWERS = 24
SQUARINGS = 2047
BASES = (0.2, 0.4, 0.6, 0.8)  # In R.


class Sizes(NamedTuple):
    keys: int
    repaired_keys: int  # On which the repaired builds are searched too.
    pairs: int  # Across the prime p, for each key and build.


class Reductions(NamedTuple):
    prime: float  # In R.
    in_a_squaring: float
    in_a_product: list[float]  # For each of BASES.
    cycles: float


class Outcome(NamedTuple):
    factored: bool
    timings: dict[int, int]


class Trial(NamedTuple):
    """All that was measured with one key."""

    searches: dict[Build, Outcome]
    steps: dict[tuple[Build, int], list[int]]


def figures(full: bool) -> Iterator[Figure | Plot]:
    sizes = Sizes(20, 20, 16) if full else Sizes(14, 2, 4)
    reductions = count_reductions()
    trials = map_on_all_cores(partial(try_key, sizes, reductions.cycles), range(sizes.keys))
    yield from reduction_figures(reductions)
    yield from step_figures(trials, reductions.cycles)
    yield from search_figures(trials)
    yield reduction_plot(reductions)
    yield scan_plot(draw_key(Random(0)))
    yield search_plot(trials[0])


def count_reductions() -> Reductions:
    """In powers modulo a prime of no key that is searched."""
    source = Random("reductions")
    prime = draw_key(source).p
    chip = Platform("montgomery-power", regions=["natural_subtract"])

    def measure(share: float, exponent: int) -> list[tuple[int, int]]:
        residues = (int(share * RADIX) + source.randrange(WIDE) for _ in range(POWERS))
        fixed = {"variant": "branch", "modulus": prime, "exponent": exponent}
        cases = (fixed | {"base": u * pow(RADIX, -1, prime) % prime} for u in residues)
        regions = (result.regions for result in run_each(chip, cases))
        return [(each.natural_subtract.count, each.operation.cycles) for each in regions]

    def chance(runs: list[tuple[int, int]]) -> float:
        return fmean(count for count, _ in runs) / SQUARINGS

    squaring = chance(measure(0.5, 2**SQUARINGS))
    # With every bit set, a product follows each squaring.
    both = [measure(share, 2 ** (SQUARINGS + 1) - 1) for share in BASES]
    counts, cycles = zip(*(run for runs in both for run in runs), strict=True)
    products = [chance(runs) - squaring for runs in both]
    return Reductions(prime / RADIX, squaring, products, linear_regression(counts, cycles).slope)


def try_key(sizes: Sizes, subtraction_cycles: float, number: int) -> Trial:
    source = Random(number)
    key = draw_key(source)
    searched = (LEAKY, *REPAIRS) if number < sizes.repaired_keys else (LEAKY,)
    spans = [(build, WIDE) for build in (LEAKY, *REPAIRS)]
    spans += [(PADDED, NARROW), (LARGER_RADIX, NARROW)]
    return Trial(
        {build: search(key, build, subtraction_cycles) for build in searched},
        {span: steps_across_p(key, *span, sizes.pairs, source) for span in spans},
    )


def search(key: Key, build: Build, subtraction_cycles: float) -> Outcome:
    signer = TimedSigner(key, build)
    searcher = FactorSearch(signer.n, subtraction_cycles, signer.cycles)
    return Outcome(searcher.run() in key, searcher.timings)


def steps_across_p(key: Key, build: Build, reach: int, pairs: int, source: Random) -> list[int]:
    signer = TimedSigner(key, build)
    return [
        signer.cycles(key.p + source.randrange(1, reach))
        - signer.cycles(key.p - source.randrange(1, reach))
        for _ in range(pairs)
    ]


def reduction_figures(found: Reductions) -> Iterator[Figure]:
    note = (
        f"Theorem 1 gives p/3R and u/2R, here for p = {found.prime:.3f} R, and one point either "
        f"way is allowed. Ours counts the subtractions in {POWERS * SQUARINGS:,} of each."
    )
    rows = [("a squaring", found.prime / 3, found.in_a_squaring)]
    rows += [
        (f"a product by u = {share} R", share / 2, ours)
        for share, ours in zip(BASES, found.in_a_product, strict=True)
    ]
    for name, theory, ours in rows:
        name, percent = f"extra reduction in {name}", 100 * theory
        yield Figure(
            name,
            "%",
            percent,
            100 * ours,
            "firmware",
            note=note,
            above=percent - 1,
            below=percent + 1,
        )


def step_figures(trials: Sequence[Trial], c: float) -> Iterator[Figure]:
    def steps(build: Build, reach: int = WIDE) -> list[int]:
        return [step for trial in trials for step in trial.steps[build, reach]]

    def summary(values: list[int]) -> str:
        return f"{fmean(values):,.0f} ± {standard_error(values):,.0f} cycles"

    def control(name: str, values: list[int]) -> Figure:
        note, bound = "The bounds are three standard errors.", 3 * standard_error(values) / c
        step = fmean(values) / c
        return Figure(name, "c", None, step, "firmware", note=note, above=-bound, below=bound)

    leaky = steps(LEAKY)
    note = (
        f"That is {summary(leaky)}, over {len(leaky)} pairs of residues within R/4,096 of p. "
        f"c is {c:.0f} cycles. A difference scatters by {stdev(leaky) / c:.0f} c, where equation "
        "16 gives 17. The early end of the multiplier, which the paper does not have, and the rest "
        f"of the signature cause {100 * variance(steps(PADDED)) / variance(leaky):.0f}% of that "
        "variance: too little for Remark 7 to matter."
    )
    yield Figure("step across a prime", "c", -107, fmean(leaky) / c, "firmware", 0.1, note)
    for build in REPAIRS:
        yield control(f"{build.name}: step across a prime", steps(build))

    close = steps(PADDED, NARROW)
    note = (
        f"The step is {summary(close)}. The first squaring of a short residue ends its "
        "multiplications early. Section 9 warns of such leaks; this one grows with the number of "
        "leading bytes of p that are known."
    )
    name = f"{PADDED.name}: drop within 2^32 of p"
    drop = -fmean(close) / standard_error(close)
    yield Figure(name, "standard errors", None, drop, "firmware", None, note, 3)
    name = f"{LARGER_RADIX.name}: step within 2^32 of p"
    yield control(name, steps(LARGER_RADIX, NARROW))


def standard_error(values: Sequence[int]) -> float:
    return stdev(values) / math.sqrt(len(values))


def search_figures(trials: Sequence[Trial]) -> Iterator[Figure]:
    leaky = [trial.searches[LEAKY] for trial in trials]
    note = (
        f"Of {len(leaky)} keys. All of the paper's searches succeeded. Ours is given only n, c and "
        "the timings."
    )
    factored = 100 * sum(each.factored for each in leaky) / len(leaky)
    yield Figure("keys factored", "%", 100, factored, "firmware", 0.05, note)
    counts = [len(each.timings) for each in leaky]
    note = f"From {min(counts)} to {max(counts)}. Equation 19 predicts 560."
    yield Figure("timings for a key", "timings", 570, fmean(counts), "firmware", 0.1, note)

    for build in REPAIRS:
        tried = [trial.searches[build] for trial in trials if build in trial.searches]
        note = (
            f"Of {len(tried)}. The same search, for the build's own R, goes from 2R down to √n, "
            "past three multiples of the primes. It gives up after "
            f"{fmean(len(each.timings) for each in tried):,.0f} timings on average."
        )
        held = sum(not each.factored for each in tried)
        name = f"{build.name}: keys that withstand"
        yield Figure(name, "keys", None, held, "firmware", None, note, len(tried) - 1)


def reduction_plot(found: Reductions) -> Plot:
    ends = [0, found.prime]
    series = [
        Series("products", BASES, found.in_a_product, "points"),
        Series("u/2R", ends, [0, found.prime / 2], "guide"),
    ]
    return Plot("Chance of an extra reduction", "residue u, in R", "chance", series)


def scan_plot(key: Key) -> Plot:
    residues = [RADIX * step // 32 + WIDE // 3 for step in range(65)]

    def scan(build: Build) -> Series:
        times = list(map(TimedSigner(key, build).cycles, residues))
        mean = fmean(times)
        return Series(build.name, [u / RADIX for u in residues], [each - mean for each in times])

    series = [scan(build) for build in (LEAKY, PADDED, LARGER_RADIX)]
    return Plot("Drops at multiples of p and q", "residue u, in R", "cycles from the mean", series)


def search_plot(trial: Trial) -> Plot:
    times = list(trial.searches[LEAKY].timings.values())
    fastest = min(times)
    points = Series("leaky", range(len(times)), [each - fastest for each in times], "points")
    return Plot(
        "Each timing gives a bit of the factor", "timing", "cycles over the least", [points]
    )
