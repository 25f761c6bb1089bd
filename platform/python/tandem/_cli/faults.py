"""tandem faults"""

import argparse
import re
from pathlib import Path
from typing import Any

from tandem import _core
from tandem._cli.campaign import Once, staffing_from
from tandem._cli.command import (
    Commands,
    Outcome,
    add_command,
    add_config_options,
    add_worker_options,
    open_simulation,
    output_files,
)
from tandem._cli.tables import print_table
from tandem._faults.request import RANDOM, USUAL_FAULTS, Request
from tandem._simulation import Option

MOST_LINES = 15


def declare(commands: Commands) -> None:
    summary = "inject a fault into each of many runs, and sort the outcomes by line"
    parser = add_command(commands, "faults", summary, _faults)
    add_config_options(parser)
    either = parser.add_mutually_exclusive_group().add_argument
    either("--faults", metavar="N", type=int, help=f"how many to draw ({USUAL_FAULTS})")
    either("--list", metavar="F", help='run these instead: a JSON list, as for "inject"')
    add = parser.add_argument
    add(
        "--region",
        metavar="FUNCTION",
        action=Once,
        help="draw cycles from the calls of this function or marked span, not the whole run",
    )
    add(
        "--target",
        metavar="NAME",
        action="append",
        default=[],
        help="a register, variable, function, address or part; by default, the registers of cpu",
    )
    add(
        "--kind",
        metavar="KIND",
        action="append",
        default=[],
        help=f"one of {', '.join(_core.fault_kinds)}; by default the first",
    )
    add(
        "--bit-count",
        metavar="N",
        type=_bit_count,
        help=f"how many bits a fault strikes (1); with {RANDOM}, each has an even chance",
    )
    add("--bit-range", metavar="FROM:TO", type=_bit_range, help="strike only these; TO is included")
    add("--csv", metavar="F", help="write a row for each fault")
    add_worker_options(parser)


def _bit_count(text: str) -> int | str:
    return int(text) if re.fullmatch("[0-9]{1,10}", text) else text


def _bit_range(text: str) -> range:
    ends = re.fullmatch("([0-9]{1,10}):([0-9]{1,10})", text)
    if ends is None or int(ends[1]) > int(ends[2]):
        raise argparse.ArgumentTypeError(f"{text!r} will not do; write one like 0:7")
    return range(int(ends[1]), int(ends[2]) + 1)


def _faults(options: argparse.Namespace) -> Outcome:
    from tandem._faults.campaign import run_campaign
    from tandem._faults.rows import csv_lines

    count = USUAL_FAULTS if options.faults is None else options.faults
    request = Request(
        faults=count if options.list is None else Option(options.list, "--list"),
        region=options.region,
        targets=options.target,
        kinds=options.kind,
        bit_count=options.bit_count,
        bit_range=options.bit_range,
        from_command_line=True,
    )
    staffing = staffing_from(options)
    simulation = open_simulation(options)
    options.outputs.spare([] if options.list is None else [options.list])
    files = output_files(options, ["csv"])
    fields = run_campaign(simulation, request, staffing)
    if "csv" in files:
        files["csv"].write(csv_lines(fields["rows"]))
    return Outcome(
        fields,
        lambda: _show(fields, by_target=len(set(options.target)) > 1),
        failures=[_complaint(fields)] if fields["totals"]["wrong"] else [],
        warnings=[] if fields["clean"]["outputs"] else [_NO_OUTPUTS],
    )


_NO_OUTPUTS = 'warning: the config has no "outputs", so only the console can show a wrong result'


def _complaint(fields: dict[str, Any]) -> str:
    worst = fields["lines"][0]
    inside = f" in {worst['function']}" if worst["function"] else ""
    at = f" at {_line(worst)}" if worst["file"] else ""
    where = f", most often{inside}{at}" if inside or at else ""
    wrong, count = fields["totals"]["wrong"], len(fields["rows"])
    return f"{wrong:,} of {count:,} faults gave a wrong result{where}"


def _line(line: dict[str, Any]) -> str | None:
    return f"{Path(line['file']).name}:{line['line']}" if line["file"] else None


def _show(fields: dict[str, Any], by_target: bool) -> None:
    totals, lines = fields["totals"], fields["lines"]
    print(
        f"{len(fields['rows']):,} faults in {fields['region'] or 'the whole run'}: "
        + ", ".join(f"{count:,} {outcome}" for outcome, count in totals.items())
        + "."
    )
    print_table(
        ["line", "function", *totals],
        (
            [_line(line), line["function"], *(f"{line[outcome]:,}" for outcome in totals)]
            for line in lines[:MOST_LINES]
        ),
        numbers=list(totals),
    )
    if len(lines) > MOST_LINES:
        print(f"\n{len(lines) - MOST_LINES:,} more lines were struck; see --csv or --json.")
    if by_target:
        rows = (
            [each["target"] or "(skip)", *(f"{each[outcome]:,}" for outcome in totals)]
            for each in fields["targets"]
        )
        print_table(["target", *totals], rows, numbers=list(totals))
