"""Aravamuthan and Rao, "A Parallelization of ECDSA Resistant to Simple Power Analysis Attacks",
sections 3 to 5. The paper assumes that a trace does not show a swap, and suggests that the two
units mask each other. It measures neither, so no row has a published figure.
"""

from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

from tandem import Platform
from tandem._studies._figure import Figure
from tandem._studies._measure import mean_ms, run_each
from tandem._studies._plot import Plot, Series

if TYPE_CHECKING:
    from tandem._studies._nonce_reading import Inversion, Ladder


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


def figures(full: bool) -> Iterator[Figure | Plot]:
    from tandem._studies._nonce_reading import BITS, Inversion, Ladder

    traces = 20 if full else 2
    alone = {name: {"inputs.variant": name, "inputs.m1": BITS} for name in VARIANTS}
    ladders = {name: Ladder(VARIANTS[name].ladder, alone[name], BITS) for name in VARIANTS}
    inversions = {name: Inversion(VARIANTS[name].inversion, alone[name]) for name in LEAKY}

    yield from one_trace(ladders, inversions, traces)
    yield from side_by_side(traces, 95 if full else 24)
    yield from detached(ladders["textbook"], inversions["textbook"], traces)
    yield from against_noise(ladders, 5 if full else 1)
    yield from hardened_time(200 if full else 16)
    yield from hardened_cost()


def every(name: str, unit: str, count: int, among: int, note: str) -> Figure:
    return Figure(name, f"{unit} of {among}", None, count, "firmware", None, note, among - 1)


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

    note = "The control: the same reading, with templates learnt from shuffled labels."
    for title, target in (("3", ladders["textbook"]), ("4", inversions["textbook"])):
        hidden = traces - target.read(traces, shuffled=True).whole
        yield every(f"not read: Algorithm {title}, shuffled", "nonces", hidden, traces, note)


def side_by_side(traces: int, bits: int) -> Iterator[Figure]:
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
    with TemporaryDirectory() as folder:
        program = Path(folder, "random.seq")
        program.write_text(coprocessor.randomising_program())
        wrong = bits - predictor.bits_right(hardened | {"ecc.program": str(program)}, k)
    name = "not read: the same in random coordinates"
    yield Figure(name, f"wrong bits of {bits}", None, wrong, "firmware", None, note, bits / 4)


def detached(ladder: "Ladder", inversion: "Inversion", traces: int) -> Iterator[Figure | Plot]:
    readings = {window: ladder.read(traces, window=window) for window in WINDOWS}
    note = (
        "The reader knows the supply's phase, and matches the charge of each window. At 100 cycles "
        f"it still gets {readings[100].percent_right:.0f}% of the ladder's bits, where guessing "
        "gets about 50%. A better search may get more."
    )
    name = "read: Algorithm 3, detached every 10 cycles"
    yield every(name, "nonces", readings[10].whole, traces, note)
    for title, reading in (("3", readings[100]), ("4", inversion.read(traces, window=100))):
        name = f"not read: Algorithm {title}, detached every 100"
        yield every(name, "nonces", traces - reading.whole, traces, note)
    right = [each.percent_right for each in readings.values()]
    series = [Series("Algorithm 3", WINDOWS, right), guessing(WINDOWS)]
    yield Plot("Behind the detached supply", "window, cycles", "bits right, %", series)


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


def hardened_cost() -> Iterator[Figure | Plot]:
    from tandem._studies._nonce_reading import nonces

    splits, (k,) = range(0, 101, 4), nonces(1, "k")
    series, best = [], {}
    for variant in ("paper", "hardened"):
        chip = Platform("parallel-ecdsa", set={"inputs.variant": variant})

        def ms(m1: int, chip: Platform = chip) -> float:
            return mean_ms(run_each(chip, [{"k": k, "m1": m1}]), "sign")

        times = [ms(m1) for m1 in splits]
        series.append(Series(variant, splits, times))
        near = splits[times.index(min(times))]
        best[variant] = min(range(max(near - 3, 0), near + 4), key=ms)
    yield Plot("The cost of hardening", "m1", "signature, ms", series)

    def cost(variant: str, m1: int) -> tuple[float, float]:
        chip = Platform("parallel-ecdsa", set={"inputs.variant": variant}, energy=True)
        results = run_each(chip, [{"k": k, "m1": m1} for k in nonces(4, "k")])
        return mean_ms(results, "sign"), 1000 * fmean(r.regions.sign.energy_j for r in results)

    note = (
        "The bound is what the default build takes. Each has its best split in the first two rows, "
        f"m1 = {best['paper']} for the default. The coprocessor's time is calibrated by "
        "sequencer_overhead, and energy by the default power coefficients."
    )
    for hardened_m1, paper_m1 in ((best["hardened"], best["paper"]), (163, 163)):
        costs = zip(cost("hardened", hardened_m1), cost("paper", paper_m1), strict=True)
        for (what, unit), (hardened, paper) in zip(QUANTITIES, costs, strict=True):
            name = f"hardened, m1 = {hardened_m1}: {what}"
            yield Figure(name, unit, None, hardened, "calibrated", None, note, paper)
