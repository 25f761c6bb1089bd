"""Reads what a program did from one trace, with templates that were learnt on another chip.

The program is a chain of moves, each from one state to another in a fixed number of cycles. A beam
search finds the chain whose templates explain the trace best.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float64]

BEAM = 6
# Moves of one length share a template wherever they differ by fewer standard errors than this.
SIGNIFICANT = 4.5
# No sample costs more than one at three standard deviations, so odd data cannot decide.
WORST_MISFIT = 9
LEAST_NOISE = 1e-6  # Amperes: a move that was seen once has no variance of its own.


class Example(NamedTuple):
    """A trace of a known secret. The program is in `states[i]` at sample `edges[i]`."""

    samples: Samples
    edges: Sequence[int]
    states: Sequence[str]


class Move(NamedTuple):
    after: str
    # Running sums from 0, so that any window's share is a difference.
    mean: Samples
    variance: Samples


class Chain(NamedTuple):
    misfit: float
    position: int
    states: str
    # What its moves add to the window that is still open.
    mean: float = 0
    variance: float = 0


class Reader:
    """For traces that show only the sum of each `window` samples, and have this RMS `noise`.

    The examples show every sample, without noise.
    """

    def __init__(self, examples: Iterable[Example], window: int = 1, noise: float = 0) -> None:
        self.window, self.noise = window, noise
        self.starts: set[tuple[int, str]] = set()
        pieces: dict[int, dict[tuple[str, str], list[Samples]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for samples, edges, states in examples:
            self.starts.add((edges[0], states[0]))
            self.tail = len(samples) - edges[-1]
            for (begin, end), move in zip(pairwise(edges), pairwise(states), strict=False):
                pieces[end - begin][move].append(samples[begin:end])

        self.moves: dict[str, list[Move]] = defaultdict(list)
        variances = [self._learn(alike) for alike in pieces.values()]
        # What a right guess costs. Taking it off makes chains of different lengths comparable.
        self.usual_misfit = 1 + float(np.log(window * np.concatenate(variances)).mean())

    def _learn(self, alike: dict[tuple[str, str], list[Samples]]) -> Samples:
        """Adds moves of one length, and gives the variance that they share."""
        groups = {move: np.array(rows) for move, rows in alike.items()}
        common = np.concatenate(list(groups.values())).mean(axis=0)
        residuals = np.concatenate([rows - rows.mean(axis=0) for rows in groups.values()])
        spread: Samples = residuals.var(axis=0)
        variance: Samples = spread + spread.mean() / 100
        if self.window > 1:  # Neighbouring samples vary together.
            width = min(self.window, len(common))
            sums = residuals[:, : len(common) // width * width].reshape(-1, width).sum(axis=1)
            variance = np.full_like(common, sums.var() / width)
        variance += max(self.noise, LEAST_NOISE) ** 2
        for (before, after), rows in groups.items():
            own = rows.mean(axis=0)
            stands_out = (own - common) ** 2 * len(rows) > SIGNIFICANT**2 * spread
            mean = np.where(stands_out, own, common)
            running = (np.append(0, each.cumsum()) for each in (mean, variance))
            self.moves[before].append(Move(after, *running))
        return variance

    def read(self, sums: Samples, length: int, moves: int | None = None, phase: int = 0) -> str:
        """The states after so many moves, or else up to the trace's end.

        The trace lasts `length` samples, and begins `phase` samples into the window `sums[0]`.
        """
        end = phase + length - self.tail
        chains = [Chain(0, phase + edge, state, 0, np.inf) for edge, state in sorted(self.starts)]
        ended: list[Chain] = []
        while chains:
            best: dict[tuple[int, str], Chain] = {}
            longer = (
                self._extend(chain, move, sums)
                for chain in chains
                for move in self.moves[chain.states[-1]]
            )
            for chain in sorted(longer):
                best.setdefault((chain.position, chain.states[-1]), chain)
            chains = []
            for chain in list(best.values())[:BEAM]:
                is_whole = len(chain.states) > moves if moves else chain.position >= end
                (ended if is_whole else chains).append(chain)
        if not ended:
            return ""
        return min(ended, key=lambda chain: (not moves and chain.position != end, chain)).states

    def _extend(self, chain: Chain, move: Move, sums: Samples) -> Chain:
        length = len(move.mean) - 1
        first, into = divmod(chain.position, self.window)
        closes = slice(self.window - into, length + 1, self.window)
        mean, variance = move.mean[closes], move.variance[closes]
        position, states = chain.position + length, chain.states + move.after
        if len(mean) == 0:
            left = chain.mean + move.mean[-1], chain.variance + move.variance[-1]
            return Chain(chain.misfit, position, states, *left)
        left = move.mean[-1] - mean[-1], move.variance[-1] - variance[-1]

        seen = sums[first : first + len(mean)]
        mean = np.diff(mean, prepend=-chain.mean)[: len(seen)]
        variance = np.diff(variance, prepend=-chain.variance)[: len(seen)]
        misfits = np.minimum((seen - mean) ** 2 / variance, WORST_MISFIT) + np.log(variance)
        # Nothing is known of the first window's start, which has an infinite variance.
        misfit = (misfits - self.usual_misfit)[int(np.isinf(chain.variance)) :].sum()
        return Chain(chain.misfit + float(misfit), position, states, *left)
