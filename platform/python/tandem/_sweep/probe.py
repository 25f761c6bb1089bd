"""Finds a misspelt path or field before any row has run."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from tandem._error import Error
from tandem._simulation import Override
from tandem._sweep.grid import Grid
from tandem._sweep.rows import Row
from tandem._sweep.selection import Selection

# A run that is stopped at once has all the fields of a whole one, but for the profile's.
_AT_ONCE = Override("limit", "1 ns", "limit")


def probe(grid: Grid, selection: Selection) -> tuple[int, list[str]]:
    """Gives a row that is accepted and the files that it reads, or else the first row and none."""
    samples = grid.samples()
    refusals: list[Error] = []
    for row in samples:
        try:
            simulation = grid.open(row)
        except Error as error:
            refusals.append(error)
            continue
        profiled = simulation.description["config"]["profile"] or "profile" in grid.paths
        outlines = _outlines(grid, chain([row], grid.neighbours(row), samples))
        selection.check(outlines, skip=("profile.",) if profiled else ())
        return row, simulation.files_read
    # A message that is the same whatever the values is not about them.
    if len(samples) == grid.size or len(set(map(str, refusals))) == 1:
        raise refusals[0]
    return 0, []


def _outlines(grid: Grid, rows: Iterator[int]) -> Iterator[Row]:
    for row in rows:
        with suppress(Error):
            yield {"set": grid.settings(row), "result": grid.open(row, _AT_ONCE).run()}
