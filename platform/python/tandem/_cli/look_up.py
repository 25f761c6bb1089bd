"""tandem list, tandem describe and tandem check"""

import argparse
import os
from pathlib import Path
from typing import Any

from tandem import _core, _reference
from tandem._cli import schema
from tandem._cli.command import Commands, Outcome, add_command, add_config_options, open_simulation
from tandem._cli.tables import print_table
from tandem._error import Error
from tandem._simulation import BUNDLED_CONFIGS
from tandem._units import size


def declare(commands: Commands) -> None:
    listing = add_command(
        commands, "list", "name the bundled configs and the component types", _list
    )
    describe = add_command(
        commands, "describe", "show a type's parameters, power and registers", _describe
    )
    describe.add_argument("type", metavar="TYPE", help="a type from `tandem list`, or probe")
    for parser in (listing, describe):
        parser.add_argument(
            "--plugin",
            metavar="F",
            type=os.fsencode,
            action="append",
            default=[],
            help="load the types of this shared library or Python file too",
        )
    add_config_options(
        add_command(commands, "check", "check a config and show its memory map", _check)
    )
    schema.declare(commands)


def _list(options: argparse.Namespace) -> Outcome:
    options.outputs.spare(map(os.fsdecode, options.plugin))
    types = _core.component_types(options.plugin)
    listing = {
        "configs": [
            {"name": name, "help": _opening_comment(name)}
            for name in _core.bundled_configs(os.fsencode(BUNDLED_CONFIGS))
        ],
        "types": [{"name": each["name"], "help": each["help"]} for each in types],
    }

    def show() -> None:
        for header, entries in (("config", listing["configs"]), ("type", listing["types"])):
            print_table([header, ""], [(entry["name"], entry["help"]) for entry in entries])

    return Outcome(listing, show)


def _opening_comment(config: str) -> str:
    first_line = (BUNDLED_CONFIGS / f"{config}.json").read_text("utf-8").partition("\n")[0]
    return first_line.removeprefix("// ")


def _describe(options: argparse.Namespace) -> Outcome:
    options.outputs.spare(map(os.fsdecode, options.plugin))
    if options.type == "probe":
        declared = _reference.probe()
    else:
        try:
            declared = _core.describe(os.fsencode(options.type), options.plugin)
        except Error as error:
            if options.plugin:
                raise
            if (BUNDLED_CONFIGS / f"{Path(options.type).name}.json").is_file():
                raise Error(f'"{options.type}" is a config, not a type; use tandem check') from None
            raise Error(f"{error}; for a type of your own, add --plugin FILE") from None

    def show() -> None:
        print(f"{declared['name']}: {declared['help']}")
        for headers, rows in _reference.tables(declared):
            print_table(headers, rows)

    return Outcome(declared, show)


def _check(options: argparse.Namespace) -> Outcome:
    chip = open_simulation(options).description
    used = (key for key in ("owner", "bridge") if any(entry[key] for entry in chip["memory_map"]))
    columns = ["irq", *used]

    def row(entry: dict[str, Any]) -> tuple[object, ...]:
        last = f"{int(entry['base'], 16) + entry['size'] - 1:#010x}"
        what = size(entry["size"]), entry["name"], entry["type"]
        return entry["base"], last, *what, *(entry[column] for column in columns)

    def show() -> None:
        cores = []
        for name in chip["cores"]:
            core = chip["config"]["components"][name]
            clock = core.get("clock", chip["config"]["clock"])
            cores.append(f"{core['type']} at {clock}, {core.get('firmware', 'no firmware yet')}")
        if len(cores) == 1:
            print(f"{options.config} is valid: {cores[0]}")
        else:
            print(f"{options.config} is valid:")
            for name, text in zip(chip["cores"], cores, strict=True):
                print(f"  {name}: {text}")
        headers = ["from", "to", "size", "component", "type", *columns]
        print_table(headers, map(row, chip["memory_map"]), numbers=["size", "irq"])

    return Outcome(chip, show)
