"""A trace of any length, reduced as it comes to what a plot can show."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tandem._power.arrays import COMPONENT, type_of, view_of

MOST_COLUMNS = 1024
MOST_PCS = 64 * MOST_COLUMNS
CLOSE_UP = 400  # Samples.
RANGED = ("pin_a", "vdd_v")


class Overview:
    """Columns of `width` samples each. When they run out, neighbours are joined."""

    def __init__(self, components: Sequence[str]) -> None:
        self.names = [*RANGED, *(COMPONENT + name for name in components)]
        self.count = 0
        self.width = 1
        self._sums = np.zeros((len(self.names), MOST_COLUMNS))
        self._lows = np.full((len(RANGED), MOST_COLUMNS), np.inf)
        self._highs = -self._lows
        self._pcs = np.zeros(MOST_PCS, np.uint32)
        self._pc_step = 1
        self._close_ups: list[tuple[int, dict[str, NDArray[Any]]]] = []

    def add(self, first: int, samples: Mapping[str, Any]) -> None:
        """Takes a whole run's samples, with their detail, in order."""
        arrays = {
            name: np.frombuffer(view_of(name, samples), type_of(name))
            for name in (*self.names, "pc")
        }
        self.count = first + len(arrays["pc"])
        while self.count > self.width * MOST_COLUMNS:
            self._join()
        columns = np.arange(first // self.width, (self.count - 1) // self.width + 1)
        starts = np.maximum(columns * self.width - first, 0)
        for row, name in enumerate(self.names):
            self._sums[row, columns] += np.add.reduceat(arrays[name], starts)
        for row, name in enumerate(RANGED):
            for kept, pick in ((self._lows[row], np.minimum), (self._highs[row], np.maximum)):
                kept[columns] = pick(kept[columns], pick.reduceat(arrays[name], starts))
        self._keep_pcs(first, arrays["pc"])
        self._keep_close_up(first, arrays)

    def _join(self) -> None:
        self.width *= 2
        for kept, join, nothing in (
            (self._sums, np.add, 0),
            (self._lows, np.minimum, np.inf),
            (self._highs, np.maximum, -np.inf),
        ):
            kept[:, : MOST_COLUMNS // 2] = join(kept[:, ::2], kept[:, 1::2])
            kept[:, MOST_COLUMNS // 2 :] = nothing

    def _keep_pcs(self, first: int, pcs: NDArray[np.uint32]) -> None:
        while self.count > self._pc_step * MOST_PCS:
            self._pc_step *= 2
            self._pcs[: MOST_PCS // 2] = self._pcs[::2].copy()
        kept = pcs[-first % self._pc_step :: self._pc_step]
        at = -(-first // self._pc_step)
        self._pcs[at : at + len(kept)] = kept

    def _keep_close_up(self, first: int, arrays: Mapping[str, NDArray[Any]]) -> None:
        """The end is not known yet, so it keeps one each time the run has doubled."""
        start = (len(arrays["pc"]) - CLOSE_UP) // 2
        if start >= 0 and all(first + start >= 2 * at for at, _ in self._close_ups):
            cut = {name: each[start : start + CLOSE_UP].copy() for name, each in arrays.items()}
            self._close_ups = [*self._close_ups[-1:], (first + start, cut)]

    def close_up(self) -> tuple[int, "Overview"] | None:
        """Single samples from near the middle, and the index of the first."""
        if self.width == 1 or not self._close_ups:
            return None
        first, arrays = min(self._close_ups, key=lambda each: abs(each[0] - self.count / 2))
        part = Overview([name.removeprefix(COMPONENT) for name in self.names[len(RANGED) :]])
        part.add(0, {name: each.data for name, each in arrays.items()})
        return first, part

    @property
    def edges(self) -> NDArray[np.int64]:
        """The index of each column's first sample, and then the count."""
        return np.append(np.arange(0, self.count, self.width), self.count)

    def mean(self, name: str) -> NDArray[np.float64]:
        sizes = np.diff(self.edges)
        means: NDArray[np.float64] = self._sums[self.names.index(name), : len(sizes)] / sizes
        return means

    def range(self, name: str) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Each column's least and greatest sample."""
        place = RANGED.index(name), slice(len(self.edges) - 1)
        return self._lows[place], self._highs[place]

    def pcs(self) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
        """Evenly spaced program counters, and the column of each."""
        columns = np.arange(0, self.count, self._pc_step) // self.width
        return self._pcs[: len(columns)], columns
