"""The page for a sweep."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from markupsafe import Markup

from tandem._error import Error
from tandem._files import scratch_folder
from tandem._report.chip import chip_sections, settings_section
from tandem._report.curves import curves
from tandem._report.front import front, front_figure
from tandem._report.page import Section, Tile, page, paragraph, table, tiles
from tandem._report.rows import Limit, Rows, limits_in, spread
from tandem._report.run import design_sections
from tandem._report.text import counted, firmware_name, measure, shortened
from tandem._simulation import Override, Simulation
from tandem._sweep.rows import flaw, warnings_of_failure

MOST_FIELDS = 4
MOST_ROWS = 25  # In a table.


def sweep_page(
    chip: dict[str, Any],
    rows: Sequence[dict[str, Any]],
    chosen: Sequence[int],
    vary: Sequence[str],
    where: Sequence[str],
    minimize: Sequence[str],
) -> str:
    """`chip` is a Simulation's description, and `chosen` the rows that `where` and `minimize` pick.

    One design is run again, since a row has neither a timeline nor a profile.
    """
    data = Rows(rows, chosen if where or minimize else [], vary)
    limits = limits_in(where)
    fields = _fields(data, minimize, limits)
    shown = _design_to_show(data, fields)
    measured = sorted((f for f in fields if f not in vary), key=lambda field: field == "area_ge")
    sections = [
        Section("Pareto front", list(_fronts(data, fields, minimize, limits))),
        Section("Curves", [part for field in measured for part in curves(data, field, limits)]),
        Section("Rows that failed", _failures(data)),
        *(chip_sections(chip) if shown is None else _design(data, shown, chip)),
    ]
    subject = f"A sweep of {firmware_name(chip['config']) or 'firmware'} over {', '.join(vary)}"
    answer, lead = _answer(data, fields, where, minimize, limits)
    return page(subject, answer, lead, sections)


def _fields(rows: Rows, minimize: Sequence[str], limits: Sequence[Limit]) -> list[str]:
    """What was asked about, and then area and time, which always matter, up to a pair.

    Energy follows if all rows have it.
    """
    fields = [*minimize, *(limit.field for limit in limits)]
    fields = [field for field in dict.fromkeys(fields) if rows.column(field)]
    if len(fields) < 2 and rows.sound:
        if not any(field.endswith(("time_s", "cycles")) for field in fields):
            region = next(iter(rows.all[rows.sound[0]]["result"]["regions"]), None)
            fields.append("time_s" if region is None else f"regions.{region}.time_s")
        if "area_ge" not in fields and len(set(rows.column("area_ge").values())) > 1:
            fields.append("area_ge")
    if not any(field.endswith("energy_j") for field in fields) and rows.sound:
        first = fields[0].removesuffix("time_s") if fields[0].endswith(".time_s") else ""
        if len(rows.column(f"{first}energy_j")) == len(rows.sound):
            fields.append(f"{first}energy_j")
    return fields[:MOST_FIELDS]


def _design_to_show(rows: Rows, fields: Sequence[str]) -> int | None:
    if rows.chosen:
        return rows.chosen[0]
    column = rows.column(fields[0]) if fields else {}
    return min(column, key=column.__getitem__, default=None)


def _answer(
    rows: Rows,
    fields: Sequence[str],
    where: Sequence[str],
    minimize: Sequence[str],
    limits: Sequence[Limit],
) -> tuple[str, list[Markup]]:
    total, conditions = counted(len(rows.all), "design"), " and ".join(where)
    among = f" with {conditions}" if where else ""
    failed = len(rows.all) - len(rows.sound)
    tally = Tile("designs tried", f"{len(rows.all):,}", f"{failed:,} failed" if failed else "")
    best = _design_to_show(rows, fields)
    if best is None:
        return "No design ran without failing", [tiles([tally])]
    if (where or minimize) and not rows.chosen:
        missed = [_nearest(rows, limit) for limit in limits if rows.column(limit.field)]
        answer = f"No design meets {conditions}" if where else "No design has the fields asked for"
        return answer, [*missed, tiles([tally])]
    if len(minimize) > 1 or (rows.chosen and not minimize):
        count = f"{len(rows.chosen):,} of {total}"
        if minimize:
            answer = f"The Pareto front has {count}"
            lead = f"No other design{among} beats one of these in {' and '.join(minimize)}."
        else:
            answer, lead = f"{conditions} holds for {count}", ""
        return answer, [paragraph(lead), *_listing(rows, rows.chosen, fields, mark=False)]

    figures = [Tile(field, measure(field, rows.column(field).get(best))) for field in fields]
    lead = f"This design has the least {(minimize or fields)[0]} of those{among or ' that ran'}."
    return rows.name(best), [paragraph(lead), tiles([*figures, tally])]


def _nearest(rows: Rows, limit: Limit) -> Markup:
    column = rows.column(limit.field)
    pick, word = (min, "least") if limit.is_ceiling else (max, "greatest")
    index = pick(column, key=column.__getitem__)
    value = measure(limit.field, column[index])
    return paragraph(f"The {word} {limit.field} is {value}, with {rows.name(index)}.", "problem")


def _fronts(
    rows: Rows, fields: Sequence[str], minimize: Sequence[str], limits: Sequence[Limit]
) -> Iterator[Markup]:
    # A floor under a field that is minimized does not make more of it better.
    sides = [limit for limit in limits if limit.field not in minimize]
    for other in fields[1:]:
        x, y = (other, fields[0]) if other == "area_ge" else (fields[0], other)
        if best := front(rows, x, y, sides):
            yield front_figure(rows, x, y, best, limits)
            if len(minimize) < 2:  # Or else the page has begun with that list.
                yield from _listing(rows, best, fields, mark=True)


def _listing(
    rows: Rows, indices: Sequence[int], fields: Sequence[str], *, mark: bool
) -> list[Markup]:
    paths = [axis.path for axis in rows.axes]
    measured = [field for field in fields if field not in paths]
    chosen = set(rows.chosen if mark else ())
    wanted = next((place for place, index in enumerate(indices) if index in chosen), 0)
    listed = [indices[place] for place in spread(len(indices), MOST_ROWS, wanted)]
    cells = (
        [
            *(axis.labels[axis.level_of[index]] for axis in rows.axes),
            *(measure(field, rows.column(field).get(index)) for field in measured),
        ]
        for index in listed
    )
    marked = [place for place, index in enumerate(listed) if index in chosen]
    numbers = [*(axis.path for axis in rows.axes if axis.is_numeric), *measured]
    return [table([*paths, *measured], cells, numbers=numbers, marked=marked), _rest(len(indices))]


def _rest(count: int) -> Markup:
    text = f"{MOST_ROWS} of {count:,} are listed."
    return paragraph(text if count > MOST_ROWS else "", "note")


def _failures(rows: Rows) -> list[Markup]:
    by_reason: dict[str, list[int]] = {}
    for index, row in enumerate(rows.all):
        if (reason := flaw(row)) is not None:
            why = "; ".join([shortened(reason, 300), *warnings_of_failure(row)])
            by_reason.setdefault(why, []).append(index)
    cells = [(f"{len(each):,}", rows.name(each[0]), why) for why, each in by_reason.items()]
    headers = ["rows", "the first", "why"]
    return [table(headers, cells[:MOST_ROWS], numbers=["rows"]), _rest(len(cells))]


def _design(rows: Rows, index: int, chip: dict[str, Any]) -> list[Section]:
    result = rows.all[index]["result"]
    if again := _run_again(result):
        about = f"The rest of this page is about {rows.name(index)}."
        first, *others = design_sections(*again)
    else:
        about = (
            f"{rows.name(index)} could not be run again as it was, so it has no timeline. "
            "This is the chip before any value is varied."
        )
        first, *others = chip_sections(chip)
    return [
        Section(first.title, [paragraph(about), *first.parts]),
        *others,
        settings_section(result["config"], result["firmware_sha256"]),
    ]


def _run_again(
    result: dict[str, Any],
) -> tuple[Simulation, dict[str, Any], dict[str, Any]] | None:
    """The simulation, result and timeline, unless the files have gone or changed since."""
    with scratch_folder() as folder:
        config = folder / "design.json"
        config.write_text(json.dumps(result["config"]))
        for profile in ("true", "false"):  # Firmware without symbols has no profile.
            try:
                overrides = [Override("profile", profile, "--report")]
                simulation = Simulation(config, overrides, timeline=True)
                again = simulation.run()
            except Error:
                continue
            if all(again[key] == result[key] for key in ("firmware_sha256", "components")):
                return simulation, again, simulation.timeline()
            break
    return None
