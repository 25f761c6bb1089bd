"""What the world may do to the command's process: close or fill its streams, and send signals."""

import io
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout

from tandem._error import Error


class Signalled(KeyboardInterrupt):
    """Ends the work as Ctrl-C does."""

    def __init__(self, number: int) -> None:
        name = signal.Signals(number).name
        super().__init__("interrupted" if number == signal.SIGINT else f"stopped by {name}")
        self.number = number


@contextmanager
def signals_as_interrupts() -> Iterator[None]:
    received: list[Signalled] = []

    def interrupt(number: int, _: object) -> None:
        received.append(Signalled(number))
        raise received[-1]

    with ExitStack() as undo:
        is_main = threading.current_thread() is threading.main_thread()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP) if is_main else ():
            if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
                undo.callback(signal.signal, number, signal.signal(number, interrupt))
        try:
            yield
        except Exception:
            if received:  # Importing NumPy turns an interrupt into an ImportError.
                raise received[0] from None
            raise


def prepare_streams() -> None:
    """Fills the places of closed streams, which the next file to be opened would take."""
    if sys.stdin is None:
        _point_at_nothing(0, os.O_RDONLY)
    if sys.stdout is None:
        _point_at_nothing(1, os.O_RDONLY)  # So that writing still fails.
        sys.stdout = os.fdopen(1, "w")
    if sys.stderr is None:
        _point_at_nothing(2, os.O_WRONLY)
        sys.stderr = os.fdopen(2, "w", errors="backslashreplace")
    # A console or a name may hold what the terminal's encoding cannot.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


@contextmanager
def printing() -> Iterator[None]:
    """Refuses a standard output that takes nothing, unless its reader has just had enough."""
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except OSError as error:
        # Python would flush again on its way out, and fail with a traceback.
        _point_at_nothing(sys.stdout.fileno(), os.O_WRONLY)
        if not isinstance(error, BrokenPipeError):
            raise Error(f"cannot write to standard output: {error.strerror}") from None


@contextmanager
def complaining() -> Iterator[None]:
    """A standard error that takes nothing must not change the exit status."""
    try:
        try:
            yield
        finally:
            sys.stderr.flush()
    except OSError:
        _point_at_nothing(sys.stderr.fileno(), os.O_WRONLY)


@contextmanager
def printing_to_stderr() -> Iterator[None]:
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


def _point_at_nothing(descriptor: int, flags: int) -> None:
    opened = os.open(os.devnull, flags)
    if opened == descriptor:
        os.set_inheritable(descriptor, True)
    else:
        os.dup2(opened, descriptor)
        os.close(opened)
