"""What goes to the user besides results."""

import io
import sys


class Error(Exception):
    """Input that Tandem refuses. The message names the file, the place and the fix."""


class FirmwareFailed(Error):
    """It failed where no result can say so. A command then exits with 1, as nothing was refused."""


class ModelFailure(Error):
    """A model in C++ has thrown an exception."""


def say(message: str) -> None:
    """Tells the user something while the work goes on."""
    try:
        print(f"tandem: {message}", file=sys.stderr)
    except OSError:
        sys.stderr = io.StringIO()  # A full log must cost neither the work nor the exit status.
