"""The options of `tandem run` that write traces."""

import argparse
from typing import Any

from tandem._error import Error
from tandem._files import Output
from tandem._simulation import Simulation, energy_on

OUTPUTS = ["trace", "bus-log", "vcd"]
MOST_LAST = 1_000_000


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--trace",
        metavar="F",
        help="write each instruction with its cycles and source; with --region, of its calls",
    )
    parser.add_argument(
        "--trace-last",
        metavar="N",
        type=_count,
        help="trace only each core's last N instructions, such as those before a fault",
    )
    parser.add_argument(
        "--bus-log",
        metavar="F",
        dest="bus-log",
        help="write each load and store with its register's name; with --region, of its calls",
    )
    parser.add_argument(
        "--vcd",
        metavar="F",
        help="write interrupts, busy lines, bus and power as waves; with --region, of its calls",
    )


def needs_timeline(options: argparse.Namespace) -> bool:
    return options.vcd is not None or bool(options.region and _is_wanted(options))


def check(options: argparse.Namespace, simulation: Simulation) -> None:
    """Refuses before the run what would be refused after it."""
    if options.trace_last is not None and options.trace is None:
        raise Error("--trace-last has no file to write to; add --trace F")
    if not _is_wanted(options):
        return
    if getattr(options, "gdb", None) is not None:
        raise Error("traces come from a second run, which --gdb cannot steer; leave either out")
    simulation.varied(*([] if options.vcd is None else [energy_on("--vcd")]))


def write(
    options: argparse.Namespace,
    simulation: Simulation,
    result: dict[str, Any],
    files: dict[str, Output],
) -> list[str]:
    """Returns warnings."""
    if not _is_wanted(options):
        return []
    from tandem._replay.bus import bus_log
    from tandem._replay.instructions import instruction_trace
    from tandem._replay.replay import Replay
    from tandem._replay.waveform import waveform

    replay = Replay(simulation, result, options.region)
    for name in OUTPUTS:
        if name not in files:
            continue
        file = files[name]
        with replay.files:
            if name == "trace":
                file.write(instruction_trace(replay, file.path, options.trace_last))
            else:
                file.write((waveform if name == "vcd" else bus_log)(replay, file.path))
    return replay.warnings


def _is_wanted(options: argparse.Namespace) -> bool:
    return any(getattr(options, name) is not None for name in OUTPUTS)


def _count(text: str) -> int:
    if not (text.isdecimal() and len(text) < 20 and 1 <= int(text) <= MOST_LAST):
        raise argparse.ArgumentTypeError(f"give a number from 1 to {MOST_LAST}, not {text!r}")
    return int(text)
