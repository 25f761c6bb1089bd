"""tandem leak"""

import argparse
from pathlib import Path
from typing import Any

from tandem._cli.campaign import add_campaign_options, request_from, staffing_from
from tandem._cli.command import Commands, Outcome, add_command, open_simulation, output_files
from tandem._cli.tables import print_table
from tandem._leak.api import USUAL_TRACES
from tandem._leak.leakage import span_of

MOST_LINES = 15


def declare(commands: Commands) -> None:
    parser = add_command(commands, "leak", "test whether a secret leaks, and name the line", _leak)
    add_campaign_options(parser)
    add = parser.add_argument
    add(
        "--secret",
        metavar="VAR[:BITS]",
        action="append",
        required=True,
        help="has its configured value in half of the traces, and is random in the others",
    )
    add("--traces", metavar="N", type=int, default=USUAL_TRACES, help="in all (%(default)s)")
    add("--order", metavar="N", type=int, default=1, help="1 compares means, and 2 variances")
    add("--report", metavar="F.html", help="write a page with t over time and the leaking lines")


def _leak(options: argparse.Namespace) -> Outcome:
    from tandem._leak.assessment import assess

    request = request_from(options, random_phase=True)
    staffing = staffing_from(options)
    simulation = open_simulation(options)
    files = output_files(options, ["report"])
    fields, curves = assess(simulation, request, options.order, staffing)
    if "report" in files:
        from tandem._report import leak_page

        files["report"].write([leak_page(Path(options.config).name, fields, curves)])
    return Outcome(
        fields,
        lambda: _show(fields),
        failures=[_complaint(fields)] if fields["leaks"] else [],
        warnings=[f"warning: {each}" for each in fields["warnings"]],
    )


def _complaint(fields: dict[str, Any]) -> str:
    worst = fields["sites"][0]
    inside = f" in {worst['function']}" if worst["function"] else ""
    return f"{' or '.join(fields['secret'])} leaks, worst{inside} at {_line(worst)}"


def _line(site: dict[str, Any]) -> str:
    return f"{Path(site['file']).name}:{site['line']}" if site["file"] else site["pc"]


def _show(fields: dict[str, Any]) -> None:
    order = "first" if fields["order"] == 1 else "second"
    print(
        f"{'Leaks' if fields['leaks'] else 'No leak found'}: {fields['traces']:,} traces of "
        f"{span_of(fields)}, {fields['samples']:,} samples of {fields['signal']}, "
        f"at {order} order.\nThe largest |t| is {fields['max_t']:.1f}, "
        f"and the threshold {fields['threshold']:.2f}."
    )
    by_line: dict[tuple[str, str], list[dict[str, Any]]] = {}
    for site in fields["sites"]:
        by_line.setdefault((site["kind"], _line(site)), []).append(site)
    print_table(
        ["leak", "line", "function", "pc", "component", "source", "|t|", "traces needed"],
        (
            [
                kind,
                line,
                *map(worst.get, ("function", "pc", "component", "source")),
                worst["t"] and f"{worst['t']:.1f}",
                worst["traces_needed"] and f"{worst['traces_needed']:,}",
            ]
            for (kind, line), (worst, *_) in list(by_line.items())[:MOST_LINES]
        ),
        numbers=["|t|", "traces needed"],
    )
    if len(by_line) > MOST_LINES:
        print(f"\n{len(by_line) - MOST_LINES:,} more lines leak; see --report or --json.")
