"""A result's energy, as tables."""

from typing import Any

from tandem._cli.tables import measure, print_table
from tandem._units import with_unit, without_unit


def energy_and_power(span: dict[str, Any], seconds: float) -> tuple[str, str]:
    joules = span["energy_j"]
    return with_unit(joules, "J"), with_unit(joules / seconds, "W") if seconds else ""


def print_energy(result: dict[str, Any], supply: str) -> None:
    total, seconds = result["energy_j"], result["time_s"]
    consumers = {name: each for name, each in result["components"].items() if name != supply}
    headers = ["component", "energy share", "energy", "mean power"]
    rows = [
        (name, f"{each['energy_j'] / (total or 1):.1%}", *energy_and_power(each, seconds))
        for name, each in sorted(consumers.items(), key=lambda item: -item[1]["energy_j"])
    ]
    print_table(headers, rows, numbers=headers[1:])
    figures = [
        (without_unit(field).replace("_", " "), measure(field, value))
        for field, value in result["components"][supply].items()
        if field != "energy_j"
    ]
    kind = result["config"]["components"][supply]["type"]
    print_table([kind, "value"], figures, numbers=["value"])
