"""What is kept of the traces of an assessment. It does not grow with their number."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Self

import numpy as np

from tandem._capture.campaign import Campaign, Reference
from tandem._capture.maker import Made, Maker, Stimuli
from tandem._leak.welch import Moments
from tandem._sweep.crew import Crew

MOST_WITNESSES = 16
_SAMPLES_IN_CACHE = 1 << 18
# A chunk's sums take as much room as 32 or 64 of its traces, and must be worth sending.
_SAMPLES_IN_A_CHUNK = 1 << 25
_FEWEST_ROWS, _MOST_ROWS = 64, 16_384


@dataclass
class Tally:
    moments: Moments
    # A trace and its twin that ran differently, by their signatures.
    witnesses: dict[frozenset[bytes], tuple[Stimuli, Stimuli]] = field(default_factory=dict)
    # Two of the signatures that traces with the fixed secret had, if there are so many.
    fixed_ways: set[bytes] = field(default_factory=set)
    most_cycles: int = 0
    clipped: int = 0
    exit_code: int = 0

    def merge(self, other: Self) -> None:
        self.moments.merge(other.moments)
        for key, pair in other.witnesses.items():
            if len(self.witnesses) < MOST_WITNESSES:
                self.witnesses.setdefault(key, pair)
        self.fixed_ways = set(sorted(self.fixed_ways | other.fixed_ways)[:2])
        self.most_cycles = max(self.most_cycles, other.most_cycles)
        self.clipped += other.clipped
        self.exit_code = self.exit_code or other.exit_code


def tally_all(
    campaign: Campaign,
    crew: Crew[Maker],
    reference: Reference,
    order: int,
    show: Callable[[int], None],
) -> Tally:
    rows = int(np.clip(_SAMPLES_IN_A_CHUNK // reference.effort, _FEWEST_ROWS, _MOST_ROWS))
    works = (
        partial(_tally_chunk, *campaign.inputs.with_twins(*chunk), reference, order)
        for chunk in campaign.chunks(rows)
    )
    total = Tally(Moments(reference.units, order))
    for part, (first, count) in zip(crew.each(works), campaign.chunks(rows), strict=True):
        total.merge(part)
        show(first + count)
    return total


def rows_in_cache(reference: Reference) -> int:
    """Four for each group of the sums, if they are not too long for that."""
    rows = _SAMPLES_IN_CACHE // len(reference.units) // 16 * 16
    return max(rows, 16 if len(reference.units) <= 4 * _SAMPLES_IN_CACHE else 4)


def _tally_chunk(
    traces: Stimuli, twins: Stimuli, reference: Reference, order: int, maker: Maker
) -> Tally:
    tally = Tally(Moments(reference.units, order))

    def question(made: Made, row: int, pair: tuple[Stimuli, Stimuli]) -> None:
        other = maker.make(pair[1], reference.lens, most=0).signatures[0]
        if (other != made.signatures[row]).any():
            key = frozenset([other.tobytes(), made.signatures[row].tobytes()])
            tally.witnesses.setdefault(key, pair)

    rows = rows_in_cache(reference)
    for piece, twin_piece in zip(traces.pieces(rows), twins.pieces(rows), strict=True):
        made = maker.make(piece, reference.lens, most=len(reference.units))
        tally.moments.add(made.units, made.lengths)
        tally.clipped += made.clipped(reference.lens)
        tally.exit_code = tally.exit_code or made.exit_code
        tally.most_cycles = max(tally.most_cycles, int(made.signatures[:, 1].max()))
        if len(tally.fixed_ways) < 2:
            tally.fixed_ways.update(map(bytes, made.signatures[0::2]))
        for row in np.flatnonzero((made.signatures != reference.signature).any(axis=1)).tolist():
            if len(tally.witnesses) < MOST_WITNESSES:
                question(made, row, (piece.rows(row, 1), twin_piece.rows(row, 1)))
    return tally
