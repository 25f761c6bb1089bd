"""tandem build"""

import argparse
from typing import Any

from tandem._cli.command import (
    Commands,
    Outcome,
    add_command,
    add_config_options,
    open_simulation,
    output_files,
)
from tandem._error import Error


def declare(commands: Commands) -> None:
    parser = add_command(commands, "build", "compile C and assembly for a chip", _build)
    parser.epilog = "What follows -- goes to the compiler, as in: -- -mthumb -Os"
    add_config_options(parser)
    parser.add_argument("sources", metavar="SOURCE", nargs="+", help="a C or assembly file")
    parser.add_argument("-o", "--output", metavar="F", required=True, help="the image to make")
    parser.add_argument("--core", metavar="NAME", default="cpu", help="on a chip with several")


def _build(options: argparse.Namespace) -> Outcome:
    # Imported here, so that the other commands start without subprocess and tempfile.
    from tandem._compiler import compile_firmware

    simulation = open_simulation(options, load_firmware=False)
    # A flag may be a file too, or one with more flags.
    flags = (flag.removeprefix("@") for flag in options.compiler_flags)
    options.outputs.spare([*options.sources, *flags])
    chip = _as_seen_by(options.core, simulation.description)
    image = output_files(options, ["output"])["output"]
    compile_firmware(chip, options.sources, options.compiler_flags, image, options.outputs)
    return Outcome({"firmware": options.output}, lambda: print(f"built {options.output}"))


def _as_seen_by(core: str, chip: dict[str, Any]) -> dict[str, Any]:
    """The chip as if that core were its only one."""
    if core not in chip["cores"]:
        raise Error(f"--core: the chip has no core {core!r}; use {' or '.join(chip['cores'])}")
    reached = [entry for entry in chip["memory_map"] if entry["owner"] in (None, core)]
    if len(chip["cores"]) > 1 and any(each["owner"] and each["kind"] == "ram" for each in reached):
        # Nothing is linked into a memory that another core's firmware could claim too.
        reached = [
            each if each["owner"] or each["kind"] == "registers" else {**each, "kind": "shared"}
            for each in reached
        ]
    components = chip["config"]["components"]
    return {
        "clock_hz": chip["cores"][core]["clock_hz"],
        "memory_map": reached,
        "config": {**chip["config"], "components": {**components, "cpu": components[core]}},
    }
