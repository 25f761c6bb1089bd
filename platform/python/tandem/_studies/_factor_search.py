"""Schindler's search for a factor of n, from nothing but times.

A signature's time rises with the residue u of its message, and drops where u passes a multiple of
a prime. So the search looks for a drop, and then halves the interval that has it.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

DECISIONS_BETWEEN_CHECKS = 42
FAILURES_BEFORE_GOING_BACK = 3
LAST_WIDTH = 1000
MOST_TIMINGS = 2000


class Interval(NamedTuple):
    low: int
    high: int


class FactorSearch:
    def __init__(self, n: int, subtraction_cycles: float, time: Callable[[int], int]) -> None:
        self._n, self._time = n, time
        self._radix = 1 << (n.bit_length() + 1) // 2
        beta = math.isqrt(n) / self._radix
        self._half_a_drop = subtraction_cycles * beta * math.log2(n) / 16
        self.timings: dict[int, int] = {}  # By residue, in the order in which they were taken.

    def run(self) -> int | None:
        step = self._radix // 64
        for high in range(2 * self._radix, math.isqrt(self._n), -step):
            interval = Interval(high - step, high)
            if self._drops(interval) and self._confirms(interval):
                factor = self._close_in(interval)
                if factor:
                    return factor
        return None

    def _close_in(self, start: Interval) -> int | None:
        confirmed, failures = [start], [0]
        while confirmed and len(self.timings) < MOST_TIMINGS:
            # Neighbours have other times, so a second try does not repeat the mistake.
            nudge = 3 * failures[-1]
            interval = self._halve(Interval(confirmed[-1].low + nudge, confirmed[-1].high + nudge))
            if interval.high - interval.low <= LAST_WIDTH:
                if factor := self._factor_within(interval):
                    return factor
            elif self._confirms(interval):
                confirmed.append(interval)
                failures.append(0)
                continue
            failures[-1] += 1
            if failures[-1] >= FAILURES_BEFORE_GOING_BACK:
                del confirmed[-1], failures[-1]
                if failures:
                    failures[-1] += 1
        return None

    def _halve(self, interval: Interval) -> Interval:
        low, high = interval
        for _ in range(DECISIONS_BETWEEN_CHECKS):
            if high - low <= LAST_WIDTH:
                break
            middle = (low + high) // 2
            low, high = (middle, high) if self._drops(Interval(middle, high)) else (low, middle)
        return Interval(low, high)

    def _confirms(self, interval: Interval) -> bool:
        return any(self._drops(Interval(interval.low + by, interval.high - by)) for by in (1, 2))

    def _drops(self, interval: Interval) -> bool:
        for residue in interval.high, interval.low:
            if residue not in self.timings:
                self.timings[residue] = self._time(residue)
        return self.timings[interval.low] - self.timings[interval.high] >= self._half_a_drop

    def _factor_within(self, interval: Interval) -> int | None:
        divisors = (math.gcd(u, self._n) for u in range(interval.low + 1, interval.high + 1))
        return next((each for each in divisors if each > 1), None)
