"""Three ways to read a key from the config hasan. Each learns the leakage on a copy of the chip
with another key, as an attacker who owns one can.
"""

from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tandem import Platform
from tandem._studies._measure import run_each

Point = tuple[int, int]
Floats = NDArray[np.float64]
Inputs = Mapping[str, int | str]

DEGREE = 163
ORDER = 0x4_00000000_00000000_00020108_A2E0CC0D_99F8A5EF
# The root of x^2 - x + 2 modulo the order by which the Frobenius map multiplies.
TAU = 0x3_81AFD9E3_493DCCBF_C2FAF1D2_84E6D34E_BD67A6DA
OWN_KEY = Random("the attacker's").randrange(1, ORDER)
NOISE_MA = 0.07
HALF_WORDS = 10  # The whole ones of a coordinate.


def digits_read(chip: Platform) -> list[int]:
    """By the last run, which made no insertions."""
    return list(chip.variables["digits"][:DEGREE])


def product(chip: Platform, k: int, point: Point | None = None) -> Point:
    base = {} if point is None else {"px": point[0], "py": point[1]}
    (result,) = run_each(chip, [{"k": k} | base])
    return int(result.outputs.x, 16), int(result.outputs.y, 16)


def square(element: int) -> int:
    element = int(f"{element:b}", 4)
    while high := element >> DEGREE:
        element ^= high << DEGREE ^ high << 7 ^ high << 6 ^ high << 3 ^ high
    return element


def orbits(points: Sequence[Point]) -> list[Point]:
    """All images of each point under the Frobenius map."""
    images = []
    for x, y in points:
        for _ in range(DEGREE):
            images.append((x, y))
            x, y = square(x), square(y)
    return images


def standardised(columns: Floats) -> Floats:
    spread = columns.std(axis=0)
    result: Floats = (columns - columns.mean(axis=0)) / np.where(spread > 0, spread, 1)
    return result


def value_of(digits: Sequence[int]) -> int:
    """The integer that multiplies a point as these digits do, the most significant first."""
    value = 0
    for digit in digits:
        value = (value * TAU + digit) % ORDER
    return value


class ChosenPoints:
    """Whole orbits, so that one product predicts the sums of 163 traces."""

    def __init__(self, count: int) -> None:
        self.copy = Platform("hasan")
        draw = Random("points")
        self.bases = [product(self.copy, draw.randrange(1, ORDER)) for _ in range(count)]
        self.points = orbits(self.bases)

    def weights_times(self, k: int) -> Floats:
        """The Hamming weights of the half-words of k times each point, standardised."""
        sums = orbits([product(self.copy, k, base) for base in self.bases])
        raw = b"".join(each.to_bytes(21, "big")[1:] for point in sums for each in point)
        bits = np.unpackbits(np.frombuffer(raw, np.uint8)).reshape(-1, 2 * HALF_WORDS, 16)
        return standardised(bits.sum(axis=2, dtype=np.float64))


class Observed(NamedTuple):
    # By trace, step and sample. Step j squares the sum of the first j digits.
    samples: Floats
    digits: NDArray[np.uint8]  # The first 163 that each run's loop read: the evaluator's view.


def observe(
    chosen: ChosenPoints,
    inputs: Inputs,
    last_step: int,
    settings: Mapping[str, object],
    keep: NDArray[np.intp] | slice,
) -> Observed:
    def inputs_of(trace: int) -> Inputs:
        return {**inputs, "px": chosen.points[trace][0], "py": chosen.points[trace][1]}

    chip = Platform("hasan", set={"outputs": ["digits"], **settings})
    samples, digits = [], []
    for batch in chip.capture(
        len(chosen.points), region="frobenius", calls=last_step + 1, inputs=inputs_of, jobs=1
    ):
        samples.append(batch.traces.reshape(len(batch.traces), last_step + 1, -1)[:, :, keep])
        digits.append(batch.outputs["digits"][:, :DEGREE])
    return Observed(np.concatenate(samples).astype(np.float64), np.concatenate(digits))


class Differential:
    """Section 4.1, with the weights of 20 half-words of the sum in place of one bit."""

    def __init__(self) -> None:
        chosen = ChosenPoints(2)
        product(chosen.copy, OWN_KEY)
        weights = chosen.weights_times(value_of(digits_read(chosen.copy)[:2]))
        clean = observe(chosen, {"k": OWN_KEY}, 2, {}, slice(None)).samples[:, 2]
        # The lowest of equally good samples, whatever the host's rounding.
        self.leaking = (weights.T @ standardised(clean)).round(6).argmax(axis=1)

    def observe(self, chosen: ChosenPoints, inputs: Inputs, last_step: int) -> Observed:
        return observe(chosen, inputs, last_step, {"probe.noise": f"{NOISE_MA} mA"}, self.leaking)


def agreement(weights: Floats, samples: Floats) -> Floats:
    """A score for each trace. Under a wrong guess the scores have mean 0 and variance 1."""
    scores: Floats = (weights * standardised(samples)).sum(axis=1) / np.sqrt(weights.shape[1])
    return scores


def recover_digits(chosen: ChosenPoints, samples: Floats) -> list[int]:
    """Of Algorithm 2b, each by the best of three guesses, given those found before it."""
    found: list[int] = []
    for step in range(1, samples.shape[1]):
        guesses = (chosen.weights_times(value_of([*found, digit])) for digit in (1, 2, 3))
        found.append(1 + int(np.argmax([agreement(w, samples[:, step]).sum() for w in guesses])))
    return found


def read_by_duration(loop: str, key: int) -> list[int]:
    """The bits after the first, from one trace, by where the start of a step comes again."""
    chip = Platform("hasan", set={"probe.sample_rate": "1 MHz", "inputs.loop": loop}, energy=True)

    def steps(k: int) -> Floats:
        return chip.power({"k": k}, region="step").chip_a.astype(np.float64)

    first, with_0 = len(steps(1)), steps(0b10)
    lengths = len(with_0) - first, len(steps(0b11)) - first
    start = with_0[first : first + 400]
    trace = steps(key)

    def match(near: int) -> tuple[float, int]:
        places = range(near - 3, min(near + 4, len(trace) - len(start)))
        errors = ((float(np.abs(trace[at : at + len(start)] - start).sum()), at) for at in places)
        return min(errors, default=(np.inf, near))

    bits, place = [], first
    while len(trace) - place > lengths[1] + len(start):
        matches = [match(place + length) for length in lengths]
        bits.append(int(matches[1] < matches[0]))
        place = matches[bits[-1]][1]
    left = len(trace) - place
    return [*bits, int(abs(left - lengths[1]) < abs(left - lengths[0]))]


def look_ups(key: int, seed: int) -> tuple[Floats, list[int]]:
    """One masked run's accesses to the table, a row for each, and the digits that chose them."""
    chip = Platform("hasan", set={"seed": seed}, regions=["look_up"], energy=True)
    trace = chip.power({"k": key, "mask": 1}, region="look_up")
    return trace.chip_a.astype(np.float64).reshape(DEGREE, -1), digits_read(chip)


def known_look_ups() -> tuple[Floats, list[int]]:
    """Of several runs, since one run's bias leaves an entry unused."""
    runs = [look_ups(OWN_KEY, seed) for seed in range(1, 5)]
    return np.concatenate([rows for rows, _ in runs]), [each for _, some in runs for each in some]


def read_by_likeness(rows: Floats, known_rows: Floats, known: Sequence[int]) -> list[int]:
    """Gives each row the digit of the nearest known row."""
    return [known[int(np.abs(known_rows - row).sum(axis=1).argmin())] for row in rows]
