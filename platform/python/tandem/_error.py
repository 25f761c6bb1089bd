"""What goes to the user besides results."""

import sys


class Error(Exception):
    """Input that Tandem refuses. The message names the file, the place and the fix."""


class FirmwareFailed(Error):
    """It failed where no result can say so. A command then exits with 1, as nothing was refused."""


def say(message: str) -> None:
    """Tells the user something while the work goes on."""
    print(f"tandem: {message}", file=sys.stderr)
