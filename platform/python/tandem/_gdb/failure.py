"""What a model raises while a debugger is attached."""

from collections.abc import Iterator
from contextlib import contextmanager

from tandem._error import Error, ModelFailure
from tandem._gdb.link import Vanished
from tandem._models.blame import model_errors


def is_exception(error: Error) -> bool:
    """Rather than a refusal, such as of an address that GDB tries in every backtrace."""
    return isinstance(error, ModelFailure) or error.__cause__ is not None


@contextmanager
def as_errors() -> Iterator[None]:
    """Any exception becomes an Error, whose message can be shown."""
    try:
        with model_errors():
            yield
    except (Error, Vanished):
        raise
    except Exception as error:
        raise Error(f"{type(error).__name__}: {error}") from error
