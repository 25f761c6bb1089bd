"""tandem export"""

import argparse
import warnings

from tandem._cli.command import Commands, Outcome, add_command, output_files
from tandem._traces.export import check_suffix, spare_set, write_traces
from tandem._traces.opening import open_traces


def declare(commands: Commands) -> None:
    parser = add_command(commands, "export", "write a set of traces for other tools", _export)
    parser.add_argument("set", metavar="SET", help="a .zarr from `tandem capture`, or an .npz")
    parser.add_argument(
        "-o", "--output", metavar="F", required=True, help="an .npz or a .trs file to write"
    )


def _export(options: argparse.Namespace) -> Outcome:
    check_suffix(options.output)
    paths = [each for each in (options.output, options.json) if each not in (None, "-")]
    spare_set(options.set, options.outputs, paths)
    file = output_files(options, ["output"])["output"]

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
