"""A campaign's rows, and their sums."""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from tandem import _core
from tandem._faults.runner import Fault, Trial
from tandem._simulation import Simulation
from tandem._sweep.export import csv_line

Row = dict[str, Any]

OUTCOMES = _core.fault_outcomes
_POSITION = ("function", "file", "line")


def rows_of(
    simulation: Simulation, faults: list[Fault], trials: list[Trial], clean: dict[str, Any]
) -> list[Row]:
    position_of = functools.cache(functools.partial(_core.position_in, simulation.native, "cpu"))
    return [
        {
            "cycle": cycle,
            "target": target,
            "kind": kind,
            "bits": bits or None,
            **position_of(pc),
            "outcome": OUTCOMES[outcome],
            "exit_code": exit_code,
            "outputs": outputs or dict(clean["outputs"]),
        }
        for (cycle, target, kind, bits), (pc, outcome, exit_code, outputs) in zip(
            faults, trials, strict=True
        )
    ]


def totals_of(rows: Iterable[Row]) -> dict[str, int]:
    counts = Counter(row["outcome"] for row in rows)
    return {outcome: counts[outcome] for outcome in OUTCOMES}


def by_line(rows: Iterable[Row]) -> list[Row]:
    """Those with the most wrong results come first."""
    return sorted(_totals_by(_POSITION, rows), key=_rank)


def by_target(rows: Iterable[Row]) -> list[Row]:
    """A skip has none."""
    targets = _totals_by(("target",), rows)
    return sorted(targets, key=lambda each: (-each["wrong"], each["target"] or ""))


def _totals_by(keys: tuple[str, ...], rows: Iterable[Row]) -> list[Row]:
    groups: defaultdict[tuple[Any, ...], list[Row]] = defaultdict(list)
    for row in rows:
        groups[tuple(row[key] for key in keys)].append(row)
    return [
        dict(zip(keys, values, strict=True)) | totals_of(group) for values, group in groups.items()
    ]


def _rank(line: Row) -> tuple[int, int, str, int, str]:
    others = line["crash"] + line["hang"] + line["detected"]
    return -line["wrong"], -others, line["file"] or "", line["line"] or 0, line["function"] or ""


def csv_lines(rows: list[Row]) -> Iterator[str]:
    plain = [key for key in rows[0] if key != "outputs"]
    yield csv_line([*plain, *(f"outputs.{name}" for name in rows[0]["outputs"])])
    for row in rows:
        yield csv_line([*map(row.get, plain), *row["outputs"].values()])
