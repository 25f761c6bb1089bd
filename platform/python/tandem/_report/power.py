"""Where the energy goes, and the currents over time."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from markupsafe import Markup

from tandem._error import Error
from tandem._power.overview import Overview
from tandem._report.currents import currents_figure
from tandem._report.page import Section, figure, paragraph, table
from tandem._report.text import measure, quantity, shortened
from tandem._simulation import Simulation, energy_on
from tandem._units import unit_of, without_unit
from tandem._values import name_for

# A longer run takes seconds to trace, which someone who has not asked for energy should not pay.
MOST_CYCLES_UNASKED = 10_000_000


def power_section(simulation: Simulation, result: dict[str, Any]) -> Section:
    """Makes the run that gave `result` again, with every sample's detail."""
    if not simulation.has_energy:
        if result["components"]["cpu"]["cycles"] > MOST_CYCLES_UNASKED:
            return _note("This run is long, so its power is not traced. To see it, add --energy.")
        try:
            simulation = simulation.varied(energy_on("--report"))
        except Error as error:
            return _note(f"The run could not be made again with energy on: {error}")
    names = [name for name in result["config"]["components"] if name != simulation.supply]
    overview = Overview(names)
    with simulation.listening_to_power(overview.add, detail=True):
        result = simulation.run(size_supply=False)
    if not overview.count or not result["energy_j"]:
        return _note("The run draws no current, or ends before the probe's first sample.")

    names.sort(key=lambda name: -result["components"][name]["energy_j"])
    functions, rate = _functions(simulation, result), simulation.sample_rate
    parts = [currents_figure("Currents from reset", overview, 0, rate, names, functions)]
    if close_up := overview.close_up():
        first, part = close_up
        parts.append(currents_figure("Sample by sample", part, first, rate, names, functions))
    return Section("Power", [*parts, *_tables(result, names, simulation.supply)])


def _note(text: str) -> Section:
    return Section("Power", [paragraph(text, "note")])


def _functions(simulation: Simulation, result: dict[str, Any]) -> dict[int, str]:
    """The main core's functions that ran, by address."""
    found = {}
    for name in result.get("profile", {}):
        with suppress(Error):  # Another core's, or code outside any function.
            if name.partition(":")[0] not in simulation.description["cores"].keys() - {"cpu"}:
                found[simulation.native.address_of(name_for(name, "--report"))] = name
    return found


def _tables(result: dict[str, Any], names: list[str], supply: str) -> Iterator[Markup]:
    def row(name: str, joules: float) -> tuple[object, ...]:
        power = quantity(joules / result["time_s"], "W")
        return shortened(name, 80), joules / result["energy_j"], quantity(joules, "J"), power

    rows = [row(name, result["components"][name]["energy_j"]) for name in names]
    headers = ["component", "share", "energy", "mean power"]
    caption = "The model ranks designs. It does not predict a given silicon's milliwatts."
    body = table(headers, [*rows, row("whole chip", result["energy_j"])], numbers=headers[2:])
    yield figure(body, caption, title="Energy by component")
    figures = [
        (without_unit(field).replace("_", " "), measure(field, value))
        for field, value in result["components"][supply].items()
        if field != "energy_j" and (value or not unit_of(field))
    ]
    kind = result["config"]["components"][supply]["type"]
    yield table([kind, "value"], figures, numbers=["value"])
