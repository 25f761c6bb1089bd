"""Tables and quantities for people."""

import io
import sys
from collections.abc import Iterable, Sequence

from tandem._units import unit_of, with_unit


def print_table(
    headers: Sequence[str], rows: Iterable[Sequence[object]], numbers: Sequence[str] = ()
) -> None:
    """Prints a blank line and the table, if it has rows. Columns named in `numbers` align right."""
    # Rich takes longer to import than most runs take, and --json - never needs it.
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False, show_header=any(headers))
    for header in headers:
        table.add_column(header, justify="right" if header in numbers else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text("" if cell is None else str(cell)) for cell in row))
    if not table.rows:
        return
    # Not straight to standard output, where Rich would answer a closed pipe with exit status 1.
    page = io.StringIO()
    terminal = sys.stdout.isatty()
    width = None if terminal else 10_000  # A script must find each value on one line.
    Console(file=page, force_terminal=terminal, width=width).print(table)
    print("", *(line.rstrip() for line in page.getvalue().splitlines()), sep="\n")


def duration(seconds: float) -> str:
    for unit, scale in (("s", 1.0), ("ms", 1e-3), ("us", 1e-6)):
        if seconds >= scale:
            return f"{seconds / scale:.2f} {unit}"
    return f"{seconds / 1e-9:.0f} ns"


def measure(field: str, value: float | None) -> str:
    """A result's field, in the unit that its name ends in."""
    if value is None:
        return "none"
    unit = unit_of(field)
    if unit == "s":
        return duration(value)
    return with_unit(value, unit) if unit else f"{value:,}"
