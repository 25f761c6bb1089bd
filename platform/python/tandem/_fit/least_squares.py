"""Linear least squares for many rows and few columns."""

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]

# Of columns scaled to length 1. The samples' own rounding is some 1e-6.
ALIKE = 1e-4
ROWS_AT_ONCE = 1 << 16


class Problem:
    """Keeps only the triangle of a QR decomposition, which has the same solutions."""

    def __init__(self, unknowns: int) -> None:
        self.rows = 0
        self._triangle: Numbers = np.zeros((unknowns + 1, unknowns + 1))

    def add(self, columns: list[Numbers], target: Numbers) -> None:
        self.rows += len(target)
        for at in range(0, len(target), ROWS_AT_ONCE):
            rows = np.column_stack([each[at : at + ROWS_AT_ONCE] for each in (*columns, target)])
            self._triangle = np.asarray(np.linalg.qr(np.vstack([self._triangle, rows]), mode="r"))

    @property
    def lengths(self) -> Numbers:
        lengths: Numbers = np.linalg.norm(self._triangle[:, :-1], axis=0)
        return lengths

    @property
    def _scaled(self) -> Numbers:
        return self._triangle[:, :-1] / self.lengths

    def dependent(self) -> list[int]:
        """The first columns of which one is a combination of the others, if there are any."""
        for count in range(2, len(self.lengths) + 1):
            _, values, directions = np.linalg.svd(self._scaled[:, :count])
            if values[-1] < ALIKE:
                return [int(each) for each in np.flatnonzero(abs(directions[-1]) > 10 * ALIKE)]
        return []

    def solve(self, *, nonnegative: bool) -> Numbers:
        matrix, target = self._scaled, self._triangle[:, -1]
        if nonnegative:
            return _nonnegative(matrix, target) / self.lengths
        return _plain(matrix, target, np.ones(matrix.shape[1], bool)) / self.lengths

    def residual(self, solution: Numbers) -> float:
        """The root of the mean square."""
        return float(np.linalg.norm(self._triangle @ np.append(solution, -1)) / self.rows**0.5)

    def standard_errors(self, solution: Numbers) -> Numbers:
        spare = self.rows - len(solution)
        noise = self.residual(solution) * (self.rows / spare) ** 0.5 if spare else np.nan
        errors: Numbers = np.linalg.norm(np.linalg.pinv(self._scaled), axis=1) / self.lengths
        return noise * errors


def _plain(matrix: Numbers, target: Numbers, free: NDArray[np.bool_]) -> Numbers:
    solution = np.zeros(len(free))
    solution[free] = np.linalg.lstsq(matrix[:, free], target, rcond=None)[0]
    return solution


def _nonnegative(matrix: Numbers, target: Numbers) -> Numbers:
    """Lawson and Hanson's active-set method. SciPy would be a large dependency for this alone."""
    solution = np.zeros(matrix.shape[1])
    for _ in range(10 * len(solution)):  # Rounding could make it cycle at the optimum.
        free = solution > 0
        gains = np.where(free, 0, matrix.T @ (target - matrix @ solution))
        if gains.max() <= 1e-14 * np.linalg.norm(target):
            break
        free[gains.argmax()] = True
        while (below := np.flatnonzero((trial := _plain(matrix, target, free)) < 0)).size:
            steps = solution[below] / (solution[below] - trial[below])
            solution += steps.min() * (trial - solution)
            free[below[steps.argmin()]] = False
        solution = trial
    return solution
