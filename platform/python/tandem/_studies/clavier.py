"""Clavier, Coron and Dabbous, "Differential Power Analysis in the Presence of Hardware
Countermeasures", sections 2 to 5: the first S-box of DES on the config des, 1,600 cycles into a
trace, with dummy cycles at 12%. As in the paper, only the bus's data lines leak values.
"""

import warnings
from collections.abc import Iterator, Mapping
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from tandem import Access, Platform
from tandem._studies._figure import Figure
from tandem._studies._plot import Plot, Series

Reals = NDArray[np.float64]
Integers = NDArray[np.int64]

TARGET_CYCLE = 1600
PERCENT = 12
WINDOW = 28
REACH = 80  # The cycles that are kept on each side of where the spike is expected.
RUNS = 10_000
ATTACK_TRACES = 30_000
QUIET, LOUD = 3, 40  # The probe's noise, in lines of the bus.
# The exact factor, and the paper's.
COSTS = [("plain", 1063, 784), ("windowed", 54, 28)]

LINE_JOULES = 8e-12
LINE_AMPERES = LINE_JOULES * 3.68e6 / 5
KEY = Random(0).randbytes(8)
# The bits of the plaintext that reach the first S-box, numbered as in the standard.
INPUT_BITS = np.array([7, 57, 49, 41, 33, 25])
WEIGHT = np.array([value.bit_count() for value in range(16)])
# Two values of the S-box's six key bits. They weigh the same, and its outputs for them do not.
TWIN_KEYS = (0b000100, 0b000001)

DUMMIES = {"cpu.dummy_percent": PERCENT}
PRECHARGED = {"bus.power.data.model": "weight"}

DELAY = "Over 10,000 runs. The input lead_in puts the S-box within a few cycles of 1,600."
COST = (
    "The square of how far the spike's ratio to the noise falls. The paper takes the spike as "
    "spread evenly over 28 cycles; the tolerance is of the exact value, for the binomial spread "
    "that its model has. The bus is precharged, and the probe's noise is that of 40 lines: like "
    "the paper's, it outweighs all other."
)
MORE = (
    "With a noise of 3 lines. The dummies also shift other fetches and words onto the spike's "
    "cycle, which the paper leaves out, so they must cost more than in the row above."
)
PEAK = "The difference of means between weights 3 and 4 and weights 0 and 1, over all 64 inputs."
SHAPES = "Of the 8 guesses at the bus's earlier value, those whose peak is within 0.1 of {}."
ATTACK = (
    "Four-bit sorting of {:,} random plaintexts, with a noise of 3 lines. Each of the 64 guesses "
    "at six key bits is scored by its highest peak."
)


class Recording(NamedTuple):
    inputs: Integers  # Of the S-box, before the key is added.
    lines: Reals  # The current of each trace, in lines of the bus, around the spike.


class Bench:
    """The chip, with its first S-box at TARGET_CYCLE."""

    def __init__(self) -> None:
        chip = Platform("des", energy=True)
        silent = {path: "0" for path in chip.power_coefficients if path.endswith(".energy")}
        self._settings: dict[str, object] = {
            **silent,
            "bus.power.data.energy": f"{LINE_JOULES * 1e12} pJ",
            "inputs.key": "0x" + KEY.hex(),
        }
        self.earlier_on_bus = _word_before_first_lookup(chip) & 15
        self.key = int(chip.variables["round_keys"][0][0])
        rows = np.array(list(chip.variables["des_sboxes"][0]))
        six = np.arange(64)
        self.sbox = rows[six & 32 | (six & 1) << 4 | six >> 1 & 15]

        once, twice = (self._cycle_after(turns) for turns in (1, 2))
        self.cycle = self._cycle_after(1 + max(0, round((TARGET_CYCLE - once) / (twice - once))))

    def _cycle_after(self, turns: int) -> int:
        self._settings["inputs.lead_in"] = turns
        return int(_first_differences(self.twin_differences({}, 1))[0])

    def _capture(
        self, settings: Mapping[str, object], count: int, cycles: slice, **options: Any
    ) -> Recording:
        chip = Platform("des", set=self._settings | dict(settings))
        made = chip.capture(
            count, region="first_round", start="encrypt_block", calls=1, jobs=1, **options
        )
        plaintexts, lines = [], []
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".* traces took another path or time")
            for batch in made:
                plaintexts.append(batch.inputs.get("plaintext", np.zeros((0, 8), np.uint8)))
                lines.append(batch.traces[:, cycles] * (batch.scale_a / LINE_AMPERES))
        bits = np.unpackbits(np.concatenate(plaintexts), axis=1)[:, INPUT_BITS - 1]
        return Recording(bits @ (1 << np.arange(6)[::-1]), np.concatenate(lines))

    def around_spike(self, settings: Mapping[str, object]) -> slice:
        middle = round(self.cycle * (1 + PERCENT / 100)) if settings == DUMMIES else self.cycle
        return slice(middle - REACH, middle + REACH + 1)

    def twin_differences(
        self, settings: Mapping[str, object], count: int, cycles: slice = slice(None)
    ) -> Reals:
        """Traces of one number have the same dummies, so their difference is the bare spike."""

        def lines(key: int) -> Reals:
            inputs = {"plaintext": 0, "round_keys": [bytes([key]) + bytes(7)] + [bytes(8)] * 15}
            # From a function, they are written after the key has been expanded.
            made = self._capture({**PRECHARGED, **settings}, count, cycles, inputs=lambda _: inputs)
            return made.lines

        return np.rint(lines(TWIN_KEYS[0]) - lines(TWIN_KEYS[1]))

    def random_plaintexts(
        self, settings: Mapping[str, object], count: int, noise: int = QUIET
    ) -> Recording:
        cycles = self.around_spike(settings)
        probe = {"probe.noise": f"{noise * LINE_AMPERES * 1e6} uA"}
        return self._capture({**PRECHARGED, **probe, **settings}, count, cycles, random="plaintext")

    def transitions(self) -> Recording:
        """Each input of the S-box once, on a bus that leaks what switches, with no noise."""

        def inputs(six: int) -> dict[str, object]:
            bits = np.zeros(64, np.uint8)
            bits[INPUT_BITS - 1] = six >> np.arange(6)[::-1] & 1
            return {"plaintext": np.packbits(bits).tobytes()}

        return self._capture({}, 64, slice(self.cycle, self.cycle + 1), inputs=inputs)


def _word_before_first_lookup(chip: Platform) -> int:
    accesses: list[Access] = []
    with chip.on_access(None, accesses.append):
        chip.run({"key": KEY})
    table = chip.address_of("des_sboxes")
    first = next(at for at, each in enumerate(accesses) if 0 <= each.address - table < 64)
    return accesses[first - 1].value


def _first_differences(differences: Reals) -> Integers:
    return np.asarray((differences != 0).argmax(axis=1), np.int64)


def windowed(lines: Reals, width: int) -> Reals:
    return np.asarray(sliding_window_view(lines, width, axis=-1).sum(axis=-1))


def by_four_bits(outputs: Integers) -> Integers:
    """1 and -1 for the two classes, and 0 for a trace that is discarded."""
    return np.asarray(np.sign(WEIGHT[outputs] - 2))


def differential(recording: Recording, classes: Integers) -> Reals:
    """`classes` has one for each of the S-box's inputs, or a row of those for each guess."""
    members = np.equal.outer(np.arange(64), recording.inputs)
    sums = np.array([recording.lines[each].sum(axis=0) for each in members])
    high, low = (
        (classes == side) @ sums / ((classes == side) @ members.sum(axis=1))[..., None]
        for side in (1, -1)
    )
    return np.asarray(high - low)


def signal_to_noise(recording: Recording, classes: Integers) -> float:
    """Of the differential trace, at the spike of a chip without dummies."""
    high, low = (recording.lines[classes[recording.inputs] == side, REACH] for side in (1, -1))
    return float(high.mean() - low.mean()) / float(
        np.sqrt(high.var() / len(high) + low.var() / len(low))
    )


def rank(bench: Bench, recording: Recording, width: int, count: int | None = None) -> int:
    """The wrong guesses that score at least as high as the key."""
    classes = by_four_bits(bench.sbox[np.bitwise_xor.outer(np.arange(64), np.arange(64))])
    first = Recording(recording.inputs[:count], recording.lines[:count])
    scores = windowed(differential(first, classes), width).max(axis=1)
    return int(np.count_nonzero(scores >= scores[bench.key])) - 1


def figures() -> Iterator[Figure | Plot]:
    bench = Bench()
    bare = bench.random_plaintexts({}, RUNS)
    hidden = bench.random_plaintexts(DUMMIES, ATTACK_TRACES)
    yield from smearing(bench, bare, hidden)
    yield from attacks(bench, bare, hidden)
    yield from four_bit_sorting(bench, bare)


def smearing(bench: Bench, bare: Recording, hidden: Recording) -> Iterator[Figure | Plot]:
    cycles = bench.around_spike(DUMMIES)
    spikes = bench.twin_differences(DUMMIES, RUNS, cycles)
    delays = cycles.start + _first_differences(spikes) - bench.cycle
    yield Figure("delay: mean", "cycles", 192, float(delays.mean()), "derived", 0.01, DELAY)
    note = "The paper's √(np), half of its width of 28, rounds the variance np(1 - p) to np."
    deviation = float(delays.std())
    yield Figure("delay: deviation", "cycles", 13.9, deviation, "derived", 0.05, note, exact=13.0)
    still = bench.twin_differences({}, 100, bench.around_spike({}))
    deviation = float(_first_differences(still).std())
    yield Figure(
        "control: deviation without dummies", "cycles", None, deviation, "derived", below=0.1
    )

    shares = spikes.mean(axis=0) / still[:, REACH].mean()
    # The highest of single cycles would be too high, by their scatter.
    top = shares[REACH - 2 : REACH + 3].mean()
    window = slice(REACH - WINDOW // 2, REACH + WINDOW // 2)

    def costs(bare: Recording, hidden: Recording) -> tuple[float, float]:
        noise = bare.lines[:, REACH].var()
        plain = hidden.lines[:, REACH].var() / noise / top**2
        summed = hidden.lines[:, window].sum(axis=1).var() / noise / shares[window].sum() ** 2
        return float(plain), float(summed)

    noisy = costs(*(bench.random_plaintexts(each, RUNS, LOUD) for each in ({}, DUMMIES)))
    for (name, exact, printed), cost, quiet in zip(COSTS, noisy, costs(bare, hidden), strict=True):
        name = f"more traces: {name} analysis"
        yield Figure(name, "times", printed, cost, "derived", 0.25, COST, exact=exact)
        yield Figure(f"{name}, quiet probe", "times", None, quiet, "firmware", None, MORE, cost)

    late = np.arange(cycles.start, cycles.stop) - bench.cycle
    even = (np.abs(late - 191.5) < WINDOW / 2) / WINDOW
    yield Plot(
        "The spike with dummy cycles",
        "delay in cycles",
        "share of the whole spike",
        [Series("measured", late, shares), Series("the paper's estimate", late, even, "guide")],
    )


def attacks(bench: Bench, bare: Recording, hidden: Recording) -> Iterator[Figure | Plot]:
    shuffled = Recording(np.random.default_rng(0).permutation(hidden.inputs), hidden.lines)
    few = ATTACK_TRACES // 100
    for name, recording, width, count in [
        ("no dummies, plain", bare, 1, few),
        ("dummies, windowed", hidden, WINDOW, ATTACK_TRACES),
    ]:
        beaten = 63 - rank(bench, recording, width, count)
        name = f"{name}: wrong guesses behind the key"
        yield Figure(name, "guesses", None, beaten, "firmware", None, ATTACK.format(count), 62)
    note = ATTACK.format(ATTACK_TRACES)
    for name, recording, width in [
        ("dummies, plain", hidden, 1),
        ("control, shuffled and windowed", shuffled, WINDOW),
    ]:
        ahead = rank(bench, recording, width)
        name = f"{name}: wrong guesses ahead of the key"
        yield Figure(name, "guesses", None, ahead, "firmware", None, note, 0)

    def ranks(label: str, recording: Recording, width: int) -> Series:
        counts = np.geomspace(30, len(recording.inputs), 16).round().astype(int).tolist()
        return Series(label, counts, [rank(bench, recording, width, each) for each in counts])

    yield Plot(
        "Six key bits by four-bit sorting",
        "traces",
        "wrong guesses ahead of the key",
        [
            ranks("no dummies", bare, 1),
            ranks("dummies, plain", hidden, 1),
            ranks("dummies, windowed", hidden, WINDOW),
        ],
        log_x=True,
    )


def four_bit_sorting(bench: Bench, bare: Recording) -> Iterator[Figure | Plot]:
    outputs = bench.sbox[np.arange(64) ^ bench.key]
    one_bit = np.mean([signal_to_noise(bare, 2 * (outputs >> bit & 1) - 1) for bit in range(4)])
    gain = signal_to_noise(bare, by_four_bits(outputs)) / float(one_bit)
    note = "In the ratio of signal to noise, over the mean of the four single bits."
    yield Figure("four bits: gain", "times", 1.9, gain, "derived", 0.1, note)

    recording = bench.transitions()

    def peak(guess: int) -> float:
        # Rounded, since the samples are.
        return round(abs(differential(recording, by_four_bits(outputs ^ guess)).item()), 3)

    for name, wrong, published in [("right", 0, 2.4), ("one bit off", 1, 1.2), ("two off", 3, 0)]:
        name, ours = f"four bits: peak, earlier value {name}", peak(bench.earlier_on_bus ^ wrong)
        yield Figure(name, "lines", published, ours, "derived", 0.04, PEAK)
    peaks = [peak(guess) for guess in range(8)]
    for name, height, published in [("high", 2.4, 1), ("medium", 1.2, 4), ("flat", 0, 3)]:
        found = sum(abs(each - height) < 0.1 for each in peaks)
        note = SHAPES.format(height)
        yield Figure(f"four bits: {name} curves", "guesses", published, found, "derived", 0, note)
    yield Plot(
        "The peak of four-bit sorting",
        "guess at the bus's earlier value",
        "peak, in lines of the bus",
        [Series("measured", [f"{guess:03b}" for guess in range(8)], peaks, "bars")],
    )
