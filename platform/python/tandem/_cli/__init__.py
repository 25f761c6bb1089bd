"""The command line."""

import argparse
import json
import signal
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from typing import NoReturn

from tandem import Error, __version__
from tandem._cli import (
    build,
    capture,
    cmake_dir,
    completion,
    export,
    faults,
    leak,
    look_up,
    reproduce,
    run,
    sweep,
)
from tandem._cli.command import Outcome
from tandem._cli.process import (
    Signalled,
    complaining,
    prepare_streams,
    printing,
    printing_to_stderr,
    signals_as_interrupts,
)
from tandem._error import FirmwareFailed, say
from tandem._files import Outputs
from tandem._models.blame import model_errors

FAILED = 1
REFUSED = 2


def main(arguments: Sequence[str] | None = None) -> int:
    prepare_streams()
    try:
        with signals_as_interrupts(), model_errors():
            options = None
            with printing():  # Such as the help.
                options = _parse(list(sys.argv[1:] if arguments is None else arguments))
            return 0 if options is None else _perform(options)
    except FirmwareFailed as error:
        return _complain(str(error), error, FAILED)
    except Error as error:
        return _complain(str(error), error, REFUSED)
    except MemoryError as error:
        problem = "the host is out of memory; use smaller memories, or free some"
        return _complain(problem, error, REFUSED)
    except Signalled as error:
        return _complain(str(error), error, 128 + error.number)
    except KeyboardInterrupt as error:
        return _complain("interrupted", error, 128 + signal.SIGINT)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        with complaining():
            super().error(message)
        sys.exit(REFUSED)


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="tandem", description="A virtual platform for crypto chips.", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=f"tandem {__version__}")
    parser.add_argument("--cmake-dir", action=cmake_dir.Print)
    parser.add_argument("--completion", action=completion.PrintScript)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in (run, sweep, leak, capture, export, faults, build, reproduce, look_up):
        module.declare(commands)
    completion.answer_if_asked(parser)

    compiler_flags: list[str] = []
    if arguments[:1] == ["build"] and "--" in arguments:
        split = arguments.index("--")
        arguments, compiler_flags = arguments[:split], arguments[split + 1 :]
    start = argparse.Namespace(compiler_flags=compiler_flags)
    options, unknown = parser.parse_known_args(arguments, start)
    if unknown:
        hint = "; put flags for the compiler after --" if arguments[0] == "build" else ""
        parser.error(f"unrecognized arguments: {' '.join(unknown)}{hint}")
    return options


def _perform(options: argparse.Namespace) -> int:
    with Outputs() as options.outputs:
        to_file = options.json not in (None, "-")
        file = options.outputs.add(options.json, "--json") if to_file else None
        with printing_to_stderr() if options.json == "-" else nullcontext():
            outcome: Outcome = options.perform(options)
        if file is not None and outcome.save:
            file.write([_as_json(outcome)])

    with printing():
        if options.json == "-":
            sys.stdout.write(_as_json(outcome))
        else:
            outcome.show()
    outcome.saved()
    for message in (*outcome.warnings, *outcome.failures):
        say(message)
    return FAILED if outcome.failures else 0


def _as_json(outcome: Outcome) -> str:
    return json.dumps(outcome.data, indent=2) + "\n"


def _complain(message: str, cause: BaseException, status: int) -> int:
    for line in (message, *getattr(cause, "__notes__", ())):
        say(line)
    return status
