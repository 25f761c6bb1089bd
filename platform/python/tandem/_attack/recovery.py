"""What tandem.attack gives."""

import math
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_TIE = 1e-9  # Correlations this near differ only by rounding.
_MOST_BINS = 1 << 14


class Recovery:
    """How near correlation analysis came to a key. Ranks count from 1, and a tie is lost.

    Attributes:
        traces: How many there were.
        traces_needed: The first count in ``rank_by_traces`` from which on the key stays first, or
            None if it is not first at the end.
        guess: The key that correlates best.
        byte_ranks: The rank of each of the key's bytes among its 256 guesses.
        correlation: ``[bytes, 256]``: for each guess, the largest size of its correlation.
        peak_samples: For each of the key's bytes, the sample at which it correlates best.
    """

    def __init__(
        self, key: bytes, peaks: "dict[int, NDArray[np.float64]]", places: "NDArray[np.intp]"
    ) -> None:
        self._key, self._peaks = key, peaks
        self.traces = max(peaks)
        self.correlation = peaks[self.traces]
        self.guess = bytes(self.correlation.argmax(axis=1).tolist())
        self.byte_ranks = self._byte_ranks(self.traces)
        self.peak_samples = tuple(int(row[byte]) for row, byte in zip(places, key, strict=True))
        withstood = max((count for count in peaks if max(self._byte_ranks(count)) > 1), default=0)
        self.traces_needed = next((count for count in peaks if count > withstood), None)

    @cached_property
    def rank(self) -> float:
        """An estimate of the whole key's rank: how many keys are left to try."""
        return self._rank(self.traces)

    @cached_property
    def rank_by_traces(self) -> dict[int, float]:
        """That rank after 10, 12, 16, 20, 25, 32, 40, 50, 63, 80, 100… traces, and after all."""
        return {count: self._rank(count) for count in self._peaks}

    def __repr__(self) -> str:
        if self.traces_needed is None:
            return f"<Recovery: rank 2^{math.log2(self.rank):.0f} after {self.traces:,} traces>"
        return f"<Recovery: the key is first from {self.traces_needed:,} of {self.traces:,} traces>"

    def _byte_ranks(self, count: int) -> tuple[int, ...]:
        rows = zip(self._peaks[count], self._key, strict=True)
        return tuple(int((row >= row[byte] - _TIE).sum()) for row, byte in rows)

    def _rank(self, count: int) -> float:
        import numpy as np
        from scalib.postprocessing import rank_accuracy

        # A key that is no worse in any byte comes no later.
        least = math.prod(self._byte_ranks(count))
        if least in (1, 256 ** len(self._key)):
            return float(least)
        # But for a factor, the negative log-likelihood of a straight line with Gaussian noise.
        costs = np.log(np.maximum(1 - self._peaks[count] ** 2, _TIE))
        costs -= costs.min(axis=1, keepdims=True)
        _, estimate, _ = rank_accuracy(costs, list(self._key), max_nb_bin=_MOST_BINS)
        return float(max(least, estimate))
