"""What `tandem sweep` tells people."""

import json
from collections.abc import Iterator, Sequence

from tandem._cli.tables import measure, print_table
from tandem._sweep.rows import MISSING, Row, failure, field, flaw, warnings_of_failure
from tandem._sweep.selection import Selection

BRIEF_ROWS = 100
LONGEST_NOTE = 100


def show(selection: Selection, rows: Sequence[Row], chosen: Sequence[int], *, brief: bool) -> None:
    print(_headline(selection, len(rows), len(chosen)))
    shown = [rows[index] for index in (chosen[:BRIEF_ROWS] if brief else chosen)]
    paths = list(dict.fromkeys([*rows[0]["set"], *selection.fields, *_usual_fields(shown)]))
    cells = [[_cell(row, path) for path in paths] for row in shown]
    notes = [_note(row) for row in shown]
    if any(notes):
        noted = [[*line, note] for line, note in zip(cells, notes, strict=True)]
        print_table([*paths, "note"], noted, numbers=paths)
    else:
        print_table(paths, cells, numbers=paths)
    if len(shown) < len(chosen):
        print(f"\nand {len(chosen) - len(shown):,} more rows")


def _headline(selection: Selection, total: int, chosen: int) -> str:
    rows = f"{total:,} row{'' if total == 1 else 's'}"
    if not selection:
        return rows
    conditions = " and ".join(condition.text for condition in selection.conditions)
    where = f" where {conditions}" if conditions else ""
    if not chosen:
        return f"none of {rows} qualifies"
    if not selection.minimize:
        return f"{chosen:,} of {rows}{where}"
    if len(selection.minimize) == 1:
        return f"the least {selection.minimize[0]}{where}, of {rows}"
    return f"the Pareto front of {' and '.join(selection.minimize)}{where}: {chosen:,} of {rows}"


def _usual_fields(rows: Sequence[Row]) -> Iterator[str]:
    results = [row["result"] for row in rows if "result" in row]
    regions = dict.fromkeys(name for result in results for name in result["regions"])
    if any(result.get("area_ge") for result in results):
        yield "area_ge"
    yield from (f"regions.{name}.time_s" for name in regions)
    yield "time_s"
    if any("energy_j" in result for result in results):
        yield from (f"regions.{name}.energy_j" for name in regions)
        yield "energy_j"
    if any("drawn_j" in result["components"].get("supply", ()) for result in results):
        yield "components.supply.drawn_j"
    if not regions:
        yield "components.cpu.cycles"


def _cell(row: Row, path: str) -> str:
    value = field(row, path)
    if value is MISSING:
        return ""
    if path not in row["set"] and type(value) in (int, float):
        return measure(path, value)
    return value if isinstance(value, str) and value.isprintable() else json.dumps(value)


def _note(row: Row) -> str:
    note = (flaw(row) or "").partition("\n")[0]
    brief = note if len(note) <= LONGEST_NOTE else f"{note[:LONGEST_NOTE]}..."
    return "; ".join([brief, *warnings_of_failure(row)])  # Whole, since they end with the fix.


def failures(selection: Selection, rows: Sequence[Row], chosen: Sequence[int]) -> Iterator[str]:
    yield from _tally(rows, "without a result", [row for row in rows if "error" in row])
    yield from _tally(rows, "whose firmware failed", [row for row in rows if failure(row)])
    if not chosen:
        sound = [row for row in rows if flaw(row) is None]
        misses = (condition.miss(sound) for condition in selection.conditions if sound)
        yield "; ".join(["no row qualifies", *filter(None, misses)])


def warnings(rows: Sequence[Row]) -> Iterator[str]:
    cut = [row for row in rows if "result" in row and flaw(row) and not failure(row)]
    return (f"warning: {text}" for text in _tally(rows, "cut short", cut))


def _tally(rows: Sequence[Row], what: str, found: Sequence[Row]) -> Iterator[str]:
    if found:
        values = ", ".join(f"{path}={_cell(found[0], path)}" for path in found[0]["set"])
        count = f"{len(found):,} of {len(rows):,}"
        yield f"rows {what}: {count}; the first is {values}: {flaw(found[0])}"
