"""tandem export"""

import argparse
import os
import warnings

from tandem._cli.command import Commands, Outcome, add_command, output_files
from tandem._error import Error
from tandem._traces.export import check_suffix, write_traces
from tandem._traces.opening import open_traces


def declare(commands: Commands) -> None:
    parser = add_command(commands, "export", "write a set of traces for other tools", _export)
    parser.add_argument("set", metavar="SET", help="a .zarr from `tandem capture`, or an .npz")
    parser.add_argument(
        "-o", "--output", metavar="F", required=True, help="an .npz or a .trs file to write"
    )


def _export(options: argparse.Namespace) -> Outcome:
    check_suffix(options.output)
    options.outputs.spare([options.set])
    file = output_files(options, ["output"])["output"]
    for output in (options.output, None if options.json == "-" else options.json):
        if output and os.path.realpath(output).startswith(os.path.realpath(options.set) + os.sep):
            raise Error(f"{output} lies within the set {options.set}; write it elsewhere")

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        traces = open_traces(options.set)
    write_traces(traces, file)

    count, samples = traces.traces.shape
    return Outcome(
        {"output": options.output, "traces": count, "samples": samples},
        lambda: print(f"{options.output}: {count:,} traces of {samples:,} samples"),
        warnings=[f"warning: {each.message}" for each in caught],
    )
