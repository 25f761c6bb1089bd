"""The page for one run."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from tandem._report.chip import chip_sections, settings_section
from tandem._report.page import Section, Tile, page, paragraph, table, tiles
from tandem._report.power import power_section
from tandem._report.profile import profile_section
from tandem._report.text import counted, firmware_name, measure, quantity, shortened, written
from tandem._report.timeline import timeline_section
from tandem._report.waiting import COUNTERS, WAITS, waiting_section
from tandem._simulation import Simulation
from tandem._verdict import output_text

MOST_OUTPUTS = 50
LONGEST_TEXT = 4000


def run_page(
    simulation: Simulation,
    result: dict[str, Any],
    timeline: dict[str, Any] | None,
    failures: Sequence[str] = (),
    warnings: Sequence[str] = (),
) -> str:
    """`simulation` gave the result. `failures` and `warnings` are the command's."""
    chip = simulation.description
    problems = islice((*failures, *warnings), MOST_OUTPUTS)
    lead = [paragraph(shortened(text, LONGEST_TEXT), "problem") for text in problems]
    sections = [
        *design_sections(simulation, result, timeline),
        _output_section(result),
        settings_section(result["config"], result["firmware_sha256"]),
    ]
    return page(
        f"A run of {firmware_name(result['config'])}",
        _answer(result, failed=bool(failures)),
        [*lead, tiles(list(_tiles(chip, result)))],
        sections,
    )


def design_sections(
    simulation: Simulation, result: dict[str, Any], timeline: dict[str, Any] | None
) -> list[Section]:
    chip = simulation.description
    return [
        *chip_sections(chip),
        waiting_section(chip, result, timeline),
        timeline_section(result, timeline),
        power_section(simulation, result),
        profile_section(chip, result),
    ]


def _answer(result: dict[str, Any], *, failed: bool) -> str:
    time = quantity(result["time_s"], "s")
    if failed:
        return f"The run failed after {time}"
    for name, region in result["regions"].items():
        calls = "" if region["count"] == 1 else f" in {counted(region['count'], 'call')}"
        return f"{shortened(name, 80)} takes {quantity(region['time_s'], 's')}{calls}"
    return f"The firmware {'exits' if result['stop'] == 'exit' else 'halts'} after {time}"


def _tiles(chip: dict[str, Any], result: dict[str, Any]) -> Iterator[Tile]:
    for name, region in islice(result["regions"].items(), 3):
        cycles = counted(region["cycles"], "cycle")
        yield Tile(shortened(name, 40), quantity(region["time_s"], "s"), cycles)
    ending = f"exit {result['exit_code']}" if result["stop"] == "exit" else result["stop"]
    clock = quantity(chip["cores"]["cpu"]["clock_hz"], "Hz")
    yield Tile("whole run", quantity(result["time_s"], "s"), f"at {clock}, {ending}")
    if "energy_j" in result and result["time_s"]:
        power = quantity(result["energy_j"] / result["time_s"], "W")
        yield Tile("energy", quantity(result["energy_j"], "J"), f"{power} on average")
    if result["area_ge"]:
        yield Tile("accelerators' area", measure("area_ge", result["area_ge"]), "gate equivalents")
    for name in chip["cores"]:
        counts = result["components"][name]
        waits = {words: counts[COUNTERS[state]] for state, words in WAITS.items()}
        share = sum(waits.values()) / (counts["cycles"] or 1)
        mostly = f"of the run, mostly {max(waits, key=waits.__getitem__)}" if share else ""
        yield Tile(f"{name} waits", f"{share:.1%}", mostly)


def _output_section(result: dict[str, Any]) -> Section:
    outputs = [
        (name, written(output_text(value), 160)) for name, value in result["outputs"].items()
    ]
    parts = [table(["output", "value"], outputs[:MOST_OUTPUTS])]
    if outputs[MOST_OUTPUTS:]:
        parts.append(paragraph(f"The first {MOST_OUTPUTS} of {len(outputs):,} outputs.", "note"))
    parts.append(paragraph(result["console"][-LONGEST_TEXT:], "console"))
    if len(result["console"]) > LONGEST_TEXT:
        parts.append(paragraph(f"The console's last {LONGEST_TEXT:,} characters.", "note"))
    return Section("Outputs", parts)
