"""tandem capture"""

import argparse
import os

from tandem._cli.campaign import add_campaign_options, escaped, request_from, staffing_from
from tandem._cli.command import Commands, Outcome, add_command, open_simulation
from tandem._error import Error


def declare(commands: Commands) -> None:
    parser = add_command(commands, "capture", "store a set of power traces", _capture)
    add_campaign_options(parser)
    add = parser.add_argument
    add("--traces", metavar="N", type=int, required=True, help="how many")
    add("-o", "--output", metavar="F", required=True, help="a .zarr folder, an .npz or a .trs")
    add("--overwrite", action="store_true", help="replace a set that another capture has made")
    add(
        "--secret",
        metavar="VAR[:BITS]",
        action="append",
        default=[],
        help="draw a variable in the odd traces only, as `tandem leak` does",
    )
    add("--reply", metavar="TEXT", type=escaped, help="outputs in the console: 'r{ciphertext:16}'")
    add(
        "--random-phase",
        action="store_true",
        help="draw where in a detached supply's window the span begins",
    )


def _capture(options: argparse.Namespace) -> Outcome:
    from tandem._capture.batches import Batches
    from tandem._capture.campaign import Campaign
    from tandem._capture.saving import save, tidy_up

    request = request_from(options, reply=options.reply, random_phase=options.random_phase)
    staffing = staffing_from(options)
    simulation = open_simulation(options)
    if options.output == "-":
        raise Error("only --json writes to standard output; give -o a name")
    if options.json not in (None, "-"):
        paths = [os.path.realpath(each) for each in (options.output, options.json)]
        if os.path.commonpath(paths) == paths[0]:
            raise Error(f"--json {options.json} would land on the traces; write it elsewhere")
    batches = Batches(Campaign(simulation, request), staffing)
    count, samples, kept = save(
        batches, options.output, options.outputs, overwrite=options.overwrite
    )

    earlier = f", {kept:,} of which were there already" if kept else ""
    return Outcome(
        {
            "output": options.output,
            "traces": count,
            "samples": samples,
            "scale_a": batches.campaign.reference.lens.scale_a,
        },
        lambda: print(f"{options.output}: {count:,} traces of {samples:,} samples{earlier}"),
        warnings=[f"warning: {each}" for each in batches.warnings()],
        saved=lambda: tidy_up(options.output),
    )
