"""Aravamuthan and Rao, "A Parallelization of ECDSA Resistant to Simple Power Analysis Attacks",
Tables 1 and 2 and Equation 3. B-163 at 10 MHz. Our times are means over 32 seeded nonces.
"""

import random
from collections.abc import Iterable, Iterator
from statistics import fmean

from tandem import Platform, Result
from tandem._studies._figure import Figure
from tandem._studies._measure import mean_ms, run_each

BITS = 163
ORDER = 0x4_0000_0000_0000_0000_0002_92FE_77E7_0C12_A423_4C33
CYCLES_PER_MS = 10_000
NONCES = [random.Random(seed).randrange(1, ORDER) for seed in range(32)]
REGIONS = {"regions": ["sign", "modn_multiply", "modn_invert", "b163_ladder", "b163_add"]}


def figures() -> Iterator[Figure]:
    arm = Platform("parallel-ecdsa", set=REGIONS)
    paper, alone = sign(arm, 34), sign(arm, BITS)
    yield time("ARM: multiplication mod n", 1.82, paper, "modn_multiply")
    yield time("ARM: inversion mod n", 11.3, paper, "modn_invert")
    yield time("ARM: point multiplication, 34 bits", 72.75, paper, "b163_ladder")
    yield time("ARM: point multiplication, 163 bits", 324, alone, "b163_ladder")
    note = "By ecc.sequencer_overhead. Our ladder's last inversion costs the same for fewer bits."
    yield Figure("coprocessor: 129 bits", "ms", 89, busy_ms(paper), "calibrated", 0.03, note)
    note = "Our field inversion uses a table of 7,872 bytes. The paper does not describe its own."
    yield time("ARM: point addition", 3.2, paper, "b163_add", note)
    note = "Most of it is the coprocessor's calibrated time."
    yield time("ARM: signature, m1 = 34", 94.02, paper, "sign", note)
    m1, best = best_split(arm)
    note = f"Our ladder is faster than the paper's, so the core takes {m1} bits and not 34."
    yield time("ARM: signature, best m1", 94.02, best, "sign", note)
    yield beside_equation_3(arm, m1, alone)

    m1, best = best_split(Platform("parallel-ecdsa-dual"))
    one, two = mean_ms(alone, "sign"), mean_ms(best, "sign")
    note = (
        f"{one:.1f} ms against {two:.1f} at m1 = {m1}. The paper's 2 is an estimate, and a limit: "
        "each ladder ends in an inversion of its own, and one core adds the points."
    )
    yield Figure("two ARMs: speed-up over one", "times", 2, one / two, "firmware", 0.1, note)

    # Each further bit only adds to the 8051's time, so a few splits will do.
    m1, best = best_split(Platform("parallel-ecdsa-8051", set=REGIONS), range(4), margin=0)
    yield time("8051: multiplication mod n", 23, best, "modn_multiply")
    yield time("8051: inversion mod n", 120, best, "modn_invert")
    note = "ecc.sequencer_overhead is fitted to this figure."
    yield Figure("coprocessor: 163 bits", "ms", 111.9, busy_ms(best), "calibrated", 0.01, note)
    yield time("8051: signature", 189, best, "sign")
    yield Figure("8051: best m1", "bits", 0, m1, "firmware", 0, "Of m1 = 0 to 3.")


def sign(chip: Platform, m1: int, nonces: Iterable[int] = NONCES) -> list[Result]:
    return run_each(chip, ({"k": k, "m1": m1} for k in nonces))


def time(name: str, published: float, runs: list[Result], region: str, note: str = "") -> Figure:
    return Figure(name, "ms", published, mean_ms(runs, region), "firmware", note=note)


def busy_ms(runs: list[Result]) -> float:
    return fmean(run.components.ecc.busy_cycles for run in runs) / CYCLES_PER_MS


def best_split(
    chip: Platform, splits: range = range(BITS + 1), margin: int = 2
) -> tuple[int, list[Result]]:
    """Tries every split on one nonce, and those near the winner on all."""
    rough = min(splits, key=lambda m1: mean_ms(sign(chip, m1, NONCES[:1]), "sign"))
    near = ((m1, sign(chip, m1)) for m1 in splits if abs(m1 - rough) <= margin)
    return min(near, key=lambda each: mean_ms(each[1], "sign"))


def equation_3(theta: float, tp: float, ti: float, tm: float) -> float:
    return BITS / (theta + 1) * (tp - theta * (ti + 2 * tm)) / tp


def beside_equation_3(chip: Platform, m1: int, alone: list[Result]) -> Figure:
    tp, ti, tm = (mean_ms(alone, each) for each in ("b163_ladder", "modn_invert", "modn_multiply"))
    theta = tp / busy_ms(sign(chip, 0, NONCES[:1]))
    note = (
        f"The published column is Equation 3 on this firmware's times: tp = {tp:.1f} ms and "
        f"Theta = {theta:.2f}. On the paper's 324 ms and 3.1 it gives 34. It takes a ladder's time "
        "as proportional to its bits, which leaves out the last inversion."
    )
    predicted = equation_3(theta, tp, ti, tm)
    return Figure("ARM: best m1, beside Equation 3", "bits", predicted, m1, "derived", 0.05, note)
