"""tandem sweep"""

import argparse
from typing import TYPE_CHECKING

from tandem._cli.command import (
    Commands,
    Outcome,
    add_command,
    add_config_options,
    add_worker_options,
    check_worker_options,
    output_files,
)
from tandem._error import say
from tandem._simulation import Option, energy_on

if TYPE_CHECKING:
    from tandem._sweep.engine import Sweep


def declare(commands: Commands) -> None:
    parser = add_command(commands, "sweep", "run every combination of some values", _sweep)
    add_config_options(parser)

    def add_list(option: str, metavar: str, summary: str, required: bool = False) -> None:
        parser.add_argument(
            option, metavar=metavar, action="append", default=[], required=required, help=summary
        )

    add_list("--vary", "PATH=VALUES", "such as ecc.w1=28,55,82 or inputs.m1=0:80:2", required=True)
    add_list("--region", "FUNCTION", "measure a function, or a span that the firmware marks")
    add_list("--where", "CONDITION", "keep the rows that meet it: 'regions.sign.time_s<50ms'")
    add_list("--minimize", "FIELD", "keep the best row; with several fields, the Pareto front")
    parser.add_argument(
        "--energy", action="store_true", help="add energy_j; naming such a field does so too"
    )
    parser.add_argument("--csv", metavar="F", help="also write CSV to F")
    parser.add_argument(
        "--report", metavar="F.html", help="write a page with the curves and the Pareto front"
    )
    add_worker_options(parser)


def _sweep(options: argparse.Namespace) -> Outcome:
    # Not at the top, where every other command would pay for them.
    from tandem._cli import sweep_table
    from tandem._sweep import workers
    from tandem._sweep.export import csv_lines

    files = output_files(options, ["csv", "report"])
    sweep = _prepare(options)
    selection = sweep.selection
    if options.cluster is None:
        where_to_run = workers.local(options.jobs)
    else:
        where_to_run = workers.cluster(options.cluster, say)

    options.outputs.spare(sweep.files_to_read())
    rows = sweep.run(where_to_run)
    options.outputs.spare(sweep.files_read)  # Two values together may have named more.
    chosen = selection.choose(rows)
    if "csv" in files:
        files["csv"].write(csv_lines(rows, chosen))
    if "report" in files:
        from tandem._report import sweep_page

        vary = list(rows[0]["set"])
        page = sweep_page(sweep.chip, rows, chosen, vary, options.where, selection.minimize)
        files["report"].write([page])

    all_on_file = options.json is not None or options.csv is not None
    return Outcome(
        {"rows": [rows[index] for index in chosen]},
        lambda: sweep_table.show(selection, rows, chosen, brief=all_on_file),
        failures=list(sweep_table.failures(selection, rows, chosen)),
        warnings=list(sweep_table.warnings(rows)),
        saved=sweep.finish,
    )


def _prepare(options: argparse.Namespace) -> "Sweep":
    from tandem._sweep.axes import read_axes
    from tandem._sweep.engine import Sweep
    from tandem._sweep.grid import Grid
    from tandem._sweep.selection import Selection

    check_worker_options(options)
    axes = read_axes(options.vary)
    selection = Selection(options.where, options.minimize, "--")
    energy = options.energy or selection.needs_energy([axis.path for axis in axes])
    grid = Grid(
        options.config,
        axes,
        [*options.set, energy_on("--energy")] if energy else options.set,
        None if options.firmware is None else Option(options.firmware, "--firmware"),
        [Option(region, "--region") for region in options.region],
    )
    return Sweep(grid, selection, say)
