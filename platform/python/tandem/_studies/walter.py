"""Walter, "Data Integrity in Hardware for Modular Arithmetic", sections 4 to 6, which measure
nothing. The check here guards pk.knezevic, with eight digits of eight bits and one multiplier.
"""

from collections.abc import Iterator, Mapping
from math import sqrt
from random import Random
from typing import Literal

from tandem import inject_faults
from tandem._studies._commands import MULTIPLY, command, counters, unit
from tandem._studies._figure import Figure

CLEAN_PRODUCTS = 10_000
FLIPS = 1500
MODULUS = 0xD1B5_4A32_D192_ED03
JOB = {
    "moduli": [MODULUS],
    "operands": [0x9E37_79B9_7F4A_7C15, 0x94D0_49BB_1331_11EB],
    "commands": [command(MULTIPLY, 0, 0, 1)],
}

COST = "The paper's 4 n + 8 operations on digits, over 2 n² for the product. Ours has n more."
ESCAPES = "Of the faults that spoil the product. The tolerance is three standard deviations."
OPERANDS = "The paper's promise for single flips does not reach the operands."
RANGE = "The residue cannot see these. The check of the result's range does."


def settings(**changes: object) -> dict[str, object]:
    return {"datapath": "single", "digit": 8, "max_length": 64, "retries": 0, **changes}


def campaign(
    target: str,
    faults: int,
    bit_count: int | Literal["random"] = 1,
    repeats: int = 0,
    **changes: object,
) -> tuple[Mapping[str, int], int]:
    """The outcomes, and how many runs ended with an error."""
    chip = unit("knezevic", settings(**changes), inputs={**JOB, "repeats": repeats})
    found = inject_faults(
        chip, faults, region="run_commands", targets=[f"pk.{target}"], bit_count=bit_count
    )
    return found.totals, sum(row.exit_code != 0 for row in found.rows)


def share_missed(totals: Mapping[str, int]) -> float:
    return 100 * totals["wrong"] / (totals["wrong"] + totals["detected"])


def escapes(divisor: int, totals: Mapping[str, int]) -> Figure:
    tolerance = round(3 * sqrt((divisor - 1) / (totals["wrong"] + totals["detected"])), 2)
    name = f"sum randomised, missed with D = {divisor}"
    return Figure(name, "%", 100 / divisor, share_missed(totals), "derived", tolerance, ESCAPES)


def all_caught(name: str, totals: Mapping[str, int], note: str = "") -> Iterator[Figure]:
    yield Figure(f"{name}, caught", "count", None, totals["detected"], "derived", above=100)
    yield Figure(f"{name}, missed", "count", 0, totals["wrong"], "derived", 0, note)


def figures() -> Iterator[Figure]:
    for digits in (32, 64):
        chip = unit("knezevic", settings(check=255, max_length=8 * digits))
        modulus = Random(digits).getrandbits(8 * digits) | 1 << 8 * digits - 1 | 1
        counts = counters(chip, **{**JOB, "moduli": [modulus]})
        share = 100 * counts["check_cycles"] / counts["product_cycles"]
        published = 100 * (4 * digits + 8) / (2 * digits**2)
        yield Figure(f"cost, n = {digits}", "%", published, share, "derived", 0.02, COST)

    for method in ("montgomery", "barrett"):
        chip = unit("knezevic", settings(check=15, method=method))
        alarms = counters(chip, repeats=CLEAN_PRODUCTS - 1, **JOB)["alarms"]
        yield Figure(f"{method}: alarms in 10,000 clean products", "count", 0, alarms, "derived", 0)
        totals, _ = campaign("sum", FLIPS, check=15, method=method)
        yield from all_caught(f"{method}: flips of the sum", totals)

    totals, _ = campaign("sum", FLIPS)
    name = "the same flips with no check, missed"
    yield Figure(name, "count", None, totals["wrong"], "derived", above=0)

    for divisor in (15, 255):
        # Two faults in three come while the sum holds nothing, and 100 D should hit.
        totals, _ = campaign("sum", 350 * divisor, "random", check=divisor)
        yield escapes(divisor, totals)
    # What escapes depends on the factors, so this takes a chain of products.
    totals, _ = campaign("m", FLIPS, repeats=15, check=15)
    name = "flips of the modulus, missed with D = 15"
    yield Figure(name, "%", None, share_missed(totals), "derived", note=OPERANDS, above=0)
    # The next digit makes up for a wrong one, so only the last can matter.
    totals, _ = campaign("quotient", 4 * FLIPS, check=15, method="barrett")
    yield from all_caught("flips of Barrett's quotient", totals, RANGE)

    totals, failed = campaign("sum", FLIPS, check=15, retries=1)
    repaired = 100 * (totals["detected"] - failed) / (totals["detected"] + totals["wrong"])
    yield Figure("flips of the sum that a retry repairs", "%", 100, repaired, "derived", 0)
