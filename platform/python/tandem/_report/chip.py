"""The sections that say what was simulated."""

from pathlib import PurePath
from typing import Any

from tandem._report.diagram import block_diagram
from tandem._report.page import Section, figure, paragraph, table
from tandem._report.text import quantity, written
from tandem._units import size


def chip_sections(chip: dict[str, Any]) -> list[Section]:
    caption = (
        "Initiators stand on the bus, under the targets that only they reach. "
        "An interrupt is named at its source and at each controller that takes it."
    )
    return [
        Section("Block diagram", [figure(block_diagram(chip), caption)]),
        Section("Memory map", [table(*_memory_map(chip), numbers=["size", "clock", "irq"])]),
    ]


def _memory_map(chip: dict[str, Any]) -> tuple[list[str], list[list[object]]]:
    entries = chip["memory_map"]
    used = [key for key in ("irq", "owner", "bridge") if any(e[key] is not None for e in entries)]
    rows = [
        [
            entry["base"],
            f"{int(entry['base'], 16) + entry['size'] - 1:#010x}",
            size(entry["size"]),
            entry["name"],
            entry["type"],
            quantity(entry["clock_hz"], "Hz"),
            *(entry[key] for key in used),
        ]
        for entry in entries
    ]
    return ["from", "to", "size", "component", "type", "clock", *used], rows


def settings_section(config: dict[str, Any], hashes: dict[str, str]) -> Section:
    """Leaves out the inputs' and the firmware's folders, which mean nothing to a colleague."""

    def listed(values: dict[str, Any]) -> str:
        return ", ".join(f"{key}={written(_without_folder(key, v))}" for key, v in values.items())

    mapped = ("type", "base", "size", "irq", "owner")
    rows = [
        (name, listed({key: value for key, value in component.items() if key not in mapped}))
        for name, component in config["components"].items()
    ]
    rows.append(("inputs", listed(config.get("inputs", {}))))
    rows.append(("run", listed({key: config[key] for key in ("clock", "limit", "seed")})))
    notes = [
        paragraph(
            f"SHA-256 of {name}" + ("" if "." in name else "'s firmware") + f": {digest}", "note"
        )
        for name, digest in hashes.items()
    ]
    return Section("Settings", [table(["of", "values"], (row for row in rows if row[1])), *notes])


def _without_folder(key: str, value: object) -> object:
    if isinstance(value, dict):
        return {name: _without_folder(name, each) for name, each in value.items()}
    return (
        PurePath(value).name
        if key in ("firmware", "file", "program") and isinstance(value, str)
        else value
    )
