"""The options that tandem capture and tandem leak share."""

import argparse
from functools import partial
from typing import TYPE_CHECKING, Any

from tandem._cli.command import add_config_options, add_worker_options, check_worker_options
from tandem._error import say

if TYPE_CHECKING:
    from tandem._capture.request import Request
    from tandem._sweep.crew import Staffing


def add_campaign_options(parser: argparse.ArgumentParser) -> None:
    add_config_options(parser)
    add = parser.add_argument
    add(
        "--region",
        metavar="FUNCTION",
        action=Once,
        help="the function or marked span to trace; by default the config's first, or else all",
    )
    add("--trigger", metavar="PIN", action=Once, help="trace while a pin is high, such as gpio.3")
    add(
        "--from",
        dest="start",
        metavar="FUNCTION",
        action=Once,
        help="start each trace, and write its inputs, at this function instead of main",
    )
    add("--calls", metavar="N", type=int, help="end each run after N calls of the region")
    add(
        "--random",
        metavar="VAR[:BITS]",
        action="append",
        default=[],
        help="draw a variable, or its low BITS, anew for each trace",
    )
    add(
        "--send",
        metavar="TEXT",
        type=escaped,
        action=Once,
        help=r"serial input, with fields in hex that act as variables: 'p{plaintext:16}\n'",
    )
    add(
        "--signal",
        metavar="NAME",
        default="chip_a",
        help="chip_a, the chip's own current and the default, or pin_a, outside the supply",
    )
    add_worker_options(parser)


def escaped(text: str) -> str:
    try:
        return text.encode(errors="surrogateescape").decode("unicode_escape")
    except UnicodeError:
        raise argparse.ArgumentTypeError(
            rf"a backslash in {text} begins no escape; write \n, \r, \xNN or \\"
        ) from None


def request_from(options: argparse.Namespace, **own: Any) -> "Request":
    from tandem._capture.request import Request

    keys = ("traces", "region", "trigger", "start", "calls", "secret", "random", "send", "signal")
    return Request(**{key: getattr(options, key) for key in keys}, **own, from_command_line=True)


def staffing_from(options: argparse.Namespace) -> "Staffing":
    from tandem._sweep import workers
    from tandem._sweep.crew import Staffing

    check_worker_options(options)
    if options.cluster is None:
        return Staffing(options.jobs)
    return Staffing(cluster=partial(workers.cluster, options.cluster, say))


class Once(argparse.Action):
    """Other commands take several regions, so a second must not replace the first unnoticed."""

    def __call__(
        self, parser: argparse.ArgumentParser, namespace: argparse.Namespace, value: Any, *_: Any
    ) -> None:
        if getattr(namespace, self.dest) is not None:
            parser.error(f"{self.option_strings[0]} is given twice; give it once")
        setattr(namespace, self.dest, value)
