"""Aravamuthan and Rao, "A Parallelization of ECDSA Resistant to Simple Power Analysis Attacks",
sections 3 to 5. The paper assumes that a trace does not show a swap, and suggests that the two
units mask each other. It measures neither, so no row has a published figure.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Literal, NamedTuple

from tandem import Platform
from tandem._studies._figure import Figure
from tandem._studies._measure import mean_ms, run_each
from tandem._studies._plot import Plot, Series

if TYPE_CHECKING:
    from tandem._studies._nonce_reading import Inversion, Ladder, Reading


class Variant(NamedTuple):
    ladder: str
    inversion: str
    ladder_title: str
    inversion_title: str


VARIANTS = {
    "textbook": Variant("textbook_ladder", "textbook_invert", "Algorithm 3", "Algorithm 4"),
    "thumb": Variant("thumb_ladder", "thumb_invert", "3.1, branching", "4.1, branching"),
    "paper": Variant("b163_ladder", "modn_invert", "3.1, by moves", "4.1, by moves"),
    "hardened": Variant("hardened_ladder", "hardened_invert", "hardened", "hardened"),
}
LEAKY = ("textbook", "thumb", "paper")
NOISES_MA = (0.01, 0.1, 1, 10)
WINDOWS = (10, 25, 50, 100)
QUANTITIES = (("time", "ms"), ("energy", "mJ"))
CHANCE = (42, 58)  # The percentages of bits that guessing gets, within three standard errors.


def figures(full: bool) -> Iterator[Figure | Plot]:
    from tandem._studies._coprocessor_reading import randomising_program
    from tandem._studies._nonce_reading import BITS, Inversion, Ladder

    traces = 20 if full else 2
    alone = {name: {"inputs.variant": name, "inputs.m1": BITS} for name in VARIANTS}
    ladders = {name: Ladder(VARIANTS[name].ladder, alone[name], BITS) for name in VARIANTS}
    inversions = {name: Inversion(VARIANTS[name].inversion, alone[name]) for name in LEAKY}

    yield from one_trace(ladders, inversions, traces)
    yield from hardened_ladder(ladders["hardened"], 20 if full else 4)
    with TemporaryDirectory() as folder:
        program = Path(folder, "random.seq")
        program.write_text(randomising_program())
        randomised = {"inputs.variant": "hardened", "ecc.program": str(program)}
        yield from side_by_side(traces, 95 if full else 24, randomised)
        yield from detached(ladders["textbook"], inversions["textbook"], traces)
        yield from detached_time(20 if full else 4)
        yield from against_noise(ladders, 5 if full else 1)
        yield from hardened_time(200 if full else 16)
        yield from hardened_cost(randomised)


def every(name: str, unit: str, count: int, among: int, note: str) -> Figure:
    return Figure(name, f"{unit} of {among}", None, count, "firmware", None, note, among - 1)


def share(name: str, reading: "Reading", note: str, bounds: tuple[float, float] = CHANCE) -> Figure:
    above, below = bounds
    right = reading.percent_right
    return Figure(name, "% right", None, right, "firmware", note=note, above=above, below=below)


def one_trace(
    ladders: dict[str, "Ladder"], inversions: dict[str, "Inversion"], traces: int
) -> Iterator[Figure]:
    note = (
        "Nonces of which one trace at the pin gives all 163 bits, by templates from another chip. "
        "The core works alone, and the probe has no noise. The inversion is read from its loops of "
        "halvings, which 4.1 keeps. The default build swaps by conditional moves."
    )
    for name in LEAKY:
        whole = ladders[name].read(traces).whole
        yield every(f"read: {VARIANTS[name].ladder_title}", "nonces", whole, traces, note)
    for name in LEAKY:
        whole = inversions[name].read(traces).whole
        yield every(f"read: {VARIANTS[name].inversion_title}", "nonces", whole, traces, note)

    note = "The control: templates learnt from shuffled labels. Guessing gets half of the bits."
    for title, target in (("3", ladders["textbook"]), ("4", inversions["textbook"])):
        reading = target.read(traces, shuffled=True)
        yield share(f"not read: Algorithm {title}, shuffled", reading, note)


def hardened_ladder(ladder: "Ladder", traces: int) -> Iterator[Figure]:
    note = (
        "Hardening does not hide the nonce from a probe without noise. The share is of the bits, "
        "or of the swaps if that is more: one wrong swap turns all later bits over."
    )
    whole, right = ladder.read(traces)
    name = "read: the hardened ladder"
    yield Figure(name, f"nonces of {traces}", None, whole, "firmware", note=note, above=0)
    yield Figure(f"{name}'s bits", "% right", None, right, "firmware", note=note, above=99)
    yield share("not read: the hardened ladder, shuffled", ladder.read(traces, shuffled=True), note)


def side_by_side(traces: int, bits: int, randomised: Mapping[str, object]) -> Iterator[Figure]:
    from tandem._studies import _coprocessor_reading as coprocessor
    from tandem._studies._nonce_reading import Inversion, Ladder, nonces

    note = "The default build and split, m1 = 65. The ladder gives the core's 65 bits."
    split = {"inputs.m1": coprocessor.M1}
    whole = Ladder("b163_ladder", split, coprocessor.M1).read(traces).whole
    yield every("read: 3.1 beside the coprocessor", "shares", whole, traces, note)
    whole = Inversion("modn_invert", split).read(traces).whole
    yield every("read: 4.1 beside the coprocessor", "nonces", whole, traces, note)

    note = (
        "The nonce's top bits from one trace of the hardened build at m1 = 65, by predicting the "
        "coprocessor's values. In the control, a sequencer program starts from a random Z; "
        "guessing gets half of the bits wrong."
    )
    predictor, (k,) = coprocessor.Predictor(bits), nonces(1, "k")
    hardened = {"inputs.variant": "hardened"}
    right = predictor.bits_right(hardened, k)
    yield every("read: the coprocessor beside the core", "bits", right, bits, note)
    wrong = bits - predictor.bits_right(randomised, k)
    name = "not read: the same in random coordinates"
    yield Figure(name, f"wrong bits of {bits}", None, wrong, "firmware", None, note, bits / 4)


def detached(ladder: "Ladder", inversion: "Inversion", traces: int) -> Iterator[Figure | Plot]:
    readings = {window: ladder.read(traces, window=window) for window in WINDOWS}
    note = (
        "The reader knows the supply's phase, and matches the charge of each window. At 100 cycles "
        "it gets no whole nonce, but more of the ladder's bits than guessing does. A better search "
        "may get more."
    )
    name = "read: Algorithm 3, detached every 10 cycles"
    yield every(name, "nonces", readings[10].whole, traces, note)
    yield share(
        "partly read: Algorithm 3, detached every 100", readings[100], note, (CHANCE[1], 75)
    )
    yield share(
        "not read: the same, shuffled", ladder.read(traces, window=100, shuffled=True), note
    )
    name = "read: Algorithm 4, detached every 2 cycles"
    yield every(name, "nonces", inversion.read(traces, window=2).whole, traces, note)
    for window in (10, 100):
        name = f"not read: Algorithm 4, detached every {window}"
        yield share(name, inversion.read(traces, window=window), note)
    right = [each.percent_right for each in readings.values()]
    series = [Series("Algorithm 3", WINDOWS, right), guessing(WINDOWS)]
    yield Plot("Behind the detached supply", "window, cycles", "bits right, %", series)


def detached_time(count: int) -> Iterator[Figure]:
    from tandem._studies._nonce_reading import cycles_from_rise, detached_supply, nonces

    window = 100
    chip = Platform(
        "parallel-ecdsa", set={"inputs.m1": 100, **detached_supply(window)}, energy=True
    )
    times, errors = [], []
    for k in nonces(count, "k"):
        trace = chip.power({"k": k})
        times.append(trace.result.regions.sign.cycles)
        errors.append(cycles_from_rise(trace.pin_a, window) - times[-1])
    note = (
        f"The default build at m1 = 100, with {count} nonces. The time is read at the pin, from "
        "the rise as the coprocessor starts to the end of the run. Each figure is the largest less "
        "the least, and the bound is three windows."
    )
    name, spread = f"detached every {window}: spread of the times", max(times) - min(times)
    yield Figure(name, "cycles", None, spread, "firmware", note=note, above=3 * window)
    name, spread = "read: those times, to within", max(errors) - min(errors)
    yield Figure(name, "cycles", None, spread, "firmware", note=note, below=3 * window)


def against_noise(ladders: dict[str, "Ladder"], traces: int) -> Iterator[Figure | Plot]:
    right = {
        name: {ma: ladder.read(traces, noise=ma / 1000).percent_right for ma in NOISES_MA}
        for name, ladder in ladders.items()
    }
    note = (
        "Each swap's one bit still passes through a register, so hardening raises the quality of "
        "probe that is needed, and no more. One bit of a register draws 0.012 mA. The second row "
        "must exceed the errors in 3.1 with conditional moves by 20 points."
    )
    name = "hardened ladder, 0.01 mA of noise"
    yield Figure(name, "% right", None, right["hardened"][0.01], "firmware", None, note, 75)
    wrong, unhardened = (100 - right[each][0.1] for each in ("hardened", "paper"))
    name = "hardened ladder, 0.1 mA of noise"
    yield Figure(name, "% wrong", None, wrong, "firmware", None, note, unhardened + 20)
    series = [
        Series(VARIANTS[name].ladder_title, NOISES_MA, list(by_noise.values()))
        for name, by_noise in right.items()
    ]
    series.append(guessing(NOISES_MA))
    yield Plot("One trace of a ladder", "noise, mA", "bits or swaps right, %", series, log_x=True)


def guessing(x: tuple[float, ...]) -> Series:
    return Series("guessing", (x[0], x[-1]), (50, 50), "guide")


def hardened_time(count: int) -> Iterator[Figure]:
    from tandem._studies._nonce_reading import N, nonces

    note = (
        "Signatures at m1 = 100, where the core finishes last, with random keys and nonces and "
        "with nonces of which a share is zero."
    )
    odd_ones = [1, 1 << 100, N - 1]
    pairs = zip(nonces(count, "d"), odd_ones + nonces(count, "k"), strict=False)
    cases = [{"d": d, "k": k, "m1": 100} for d, k in pairs]

    def cycles(variant: str) -> list[int]:
        chip = Platform("parallel-ecdsa", set={"inputs.variant": variant})
        return [result.regions.sign.cycles for result in run_each(chip, cases)]

    different = len(set(cycles("paper")))
    name = "default build: different times"
    yield Figure(name, f"among {count}", None, different, "firmware", None, note, count / 2)
    hardened = cycles("hardened")
    yield every("hardened: the same time", "runs", hardened.count(hardened[0]), count, note)


def hardened_cost(randomised: Mapping[str, object]) -> Iterator[Figure | Plot]:
    from tandem._studies._nonce_reading import nonces

    splits, (k,) = range(0, 101, 4), nonces(1, "k")
    series, best = [], {}
    builds: dict[str, Mapping[str, object]] = {"paper": {}, "hardened": randomised}
    for variant, settings in builds.items():
        chip = Platform("parallel-ecdsa", set=settings)

        def ms(m1: int, chip: Platform = chip) -> float:
            return mean_ms(run_each(chip, [{"k": k, "m1": m1}]), "sign")

        times = [ms(m1) for m1 in splits]
        series.append(Series(variant, splits, times))
        near = splits[times.index(min(times))]
        best[variant] = min(range(max(near - 3, 0), near + 4), key=ms)
    yield Plot("The cost of hardening", "m1", "signature, ms", series)

    def cost(variant: str, m1: int) -> tuple[float, float]:
        chip = Platform("parallel-ecdsa", set=builds[variant], energy=True)
        results = run_each(chip, [{"k": k, "m1": m1} for k in nonces(4, "k")])
        return mean_ms(results, "sign"), 1000 * fmean(r.regions.sign.energy_j for r in results)

    split = (
        f"The bound is what the default build takes at its own best split, m1 = {best['paper']}. "
        "The hardened build's coprocessor runs the program that starts from a random Z. Its time "
        "is calibrated by sequencer_overhead. Energy is by the default power coefficients."
    )
    alone = (
        "The core works alone. The bound is what the default build then takes. Energy is by the "
        "default power coefficients."
    )
    rows: list[tuple[int, int, Literal["calibrated", "firmware"], str]] = [
        (best["hardened"], best["paper"], "calibrated", split),
        (163, 163, "firmware", alone),
    ]
    for hardened_m1, paper_m1, basis, note in rows:
        costs = zip(cost("hardened", hardened_m1), cost("paper", paper_m1), strict=True)
        for (what, unit), (hardened, paper) in zip(QUANTITIES, costs, strict=True):
            name = f"hardened, m1 = {hardened_m1}: {what}"
            yield Figure(name, unit, None, hardened, basis, None, note, paper)
