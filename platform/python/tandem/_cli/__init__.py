"""The command line."""

import argparse
import io
import json
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, redirect_stdout, suppress

from tandem import Error, __version__
from tandem._cli import build, capture, cmake_dir, export, leak, look_up, reproduce, run, sweep
from tandem._cli.command import Outcome
from tandem._error import FirmwareFailed
from tandem._files import replacing
from tandem._models.blame import model_errors

FAILED = 1
REFUSED = 2


class _DiscardDraft(Exception):
    """Leaves the file that --json names as it was."""


def main(arguments: Sequence[str] | None = None) -> int:
    # A console or a name may hold what the terminal's encoding cannot.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with model_errors():
            return _perform(_parse(list(sys.argv[1:] if arguments is None else arguments)))
    except FirmwareFailed as error:
        return _complain(str(error), FAILED)
    except Error as error:
        return _complain(str(error), REFUSED)
    except MemoryError:
        return _complain("the host is out of memory; use smaller memories, or free some", REFUSED)
    except KeyboardInterrupt:
        return _complain("interrupted", 128 + signal.SIGINT)


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tandem", description="A virtual platform for crypto chips.", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=f"tandem {__version__}")
    parser.add_argument("--cmake-dir", action=cmake_dir.Print)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in (run, sweep, leak, capture, export, build, reproduce, look_up):
        module.declare(commands)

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
    with suppress(_DiscardDraft), ExitStack() as files:
        to_file = options.json not in (None, "-")
        draft = files.enter_context(replacing(options.json)) if to_file else None
        with _printing_to_stderr() if options.json == "-" else nullcontext():
            outcome: Outcome = options.perform(options)
        if not outcome.save:
            raise _DiscardDraft
        if draft is not None:
            draft.write_text(_as_json(outcome))

    try:
        if options.json == "-":
            sys.stdout.write(_as_json(outcome))
        else:
            outcome.show()
        sys.stdout.flush()
    except OSError as error:
        # Python would flush again on its way out, and fail with a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise Error(f"cannot write to standard output: {error.strerror}") from None
    outcome.saved()
    for message in (*outcome.warnings, *outcome.failures):
        _complain(message, FAILED)
    return FAILED if outcome.failures else 0


@contextmanager
def _printing_to_stderr() -> Iterator[None]:
    """By the descriptor too, for models in C++ and for workers."""
    import ctypes

    original = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        ctypes.CDLL(None).fflush(None)  # What printf still holds.
        os.dup2(original, 1)
        os.close(original)


def _as_json(outcome: Outcome) -> str:
    return json.dumps(outcome.data, indent=2) + "\n"


def _complain(message: str, status: int) -> int:
    print(f"tandem: {message}", file=sys.stderr)
    return status
