"""What the commands have in common."""

import argparse
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

from tandem._error import Error
from tandem._files import Output
from tandem._saved_result import saying_changes
from tandem._simulation import Option, Override, Simulation

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


class Outcome(NamedTuple):
    data: dict[str, Any]  # For programs.
    show: Callable[[], None]  # For people.
    failures: Sequence[str] = ()
    warnings: Sequence[str] = ()
    save: bool = True  # Whether `data` may replace the file that --json names.
    saved: Callable[[], None] = lambda: None  # Called once all is written and shown.


def add_command(
    commands: Commands, name: str, summary: str, perform: Callable[[argparse.Namespace], Outcome]
) -> argparse.ArgumentParser:
    # An abbreviation would stop working once a later option shared it.
    parser = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
    parser.set_defaults(perform=saying_changes()(perform))
    parser.add_argument("--json", metavar="F", help="also write JSON to F; with -, print only that")
    return parser


def add_config_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("config", metavar="CONFIG", help="a file, or a name from `tandem list`")
    parser.add_argument("--firmware", metavar="F", help="an image in place of the config's")
    parser.add_argument(
        "--set",
        metavar="PATH=VALUE",
        type=_override,
        action="append",
        default=[],
        help="override a value, such as ecc.w1=82 or inputs.m1=20",
    )


def add_worker_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--jobs", metavar="N", type=int, help="worker processes; by default, one for each core"
    )
    parser.add_argument("--cluster", metavar="ADDRESS", help="run on this Dask scheduler's workers")


def check_worker_options(options: argparse.Namespace) -> None:
    from tandem._sweep.workers import check_jobs

    check_jobs(options.jobs, "--jobs")
    if options.cluster is not None and options.jobs is not None:
        raise Error("--jobs counts workers on this machine, and --cluster has its own; drop one")


def open_simulation(
    options: argparse.Namespace,
    regions: Sequence[str] = (),
    *,
    load_firmware: bool = True,
    timeline: bool = False,
) -> Simulation:
    simulation = Simulation(
        options.config,
        options.set,
        None if options.firmware is None else Option(options.firmware, "--firmware"),
        [Option(region, "--region") for region in regions],
        load_firmware=load_firmware,
        timeline=timeline,
    )
    options.outputs.spare(simulation.files_read)
    return simulation


def output_files(options: argparse.Namespace, names: Sequence[str]) -> dict[str, Output]:
    """A file for each of these options that was given. They appear if the command ends well."""
    files = {}
    for name in names:
        path = getattr(options, name)
        if path == "-":
            raise Error(f"only --json writes to standard output; give --{name} a file")
        if path is not None:
            files[name] = options.outputs.add(path, f"--{name}")
    return files


def _override(text: str) -> Override:
    path, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(
            f"{text!r} has no value; write PATH=VALUE, as in ecc.w1=82"
        )
    return Override(path.strip(), value, f"--set {path}")
