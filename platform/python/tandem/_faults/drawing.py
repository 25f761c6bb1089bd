"""Draws faults from the config's seed. More of them begin with the same ones."""

import random
from bisect import bisect_right
from itertools import accumulate, compress
from typing import Any

from tandem import _core
from tandem._error import Error
from tandem._faults.request import RANDOM, Request
from tandem._faults.runner import Fault
from tandem._simulation import Simulation, encoded

_MOST_BITS_IN_ALL = 1 << 26
_LOWEST_BIT = bytes(byte & 1 for byte in range(256))


class Drawing:
    def __init__(self, simulation: Simulation, request: Request) -> None:
        """It refuses what it can before any run."""
        given: Any = request.faults, request.bit_count or 1
        self._count = int(given[0])
        self._bit_count = None if given[1] == RANDOM else int(given[1])
        self._request = request
        self._kinds = list(dict.fromkeys(request.kinds)) or ["flip"]
        self._random = random.Random(int(str(simulation.description["config"]["seed"]), 0))
        names = dict.fromkeys(request.targets or _core.register_targets(simulation.native))
        self._targets = [(name, self._bits_of(simulation, name)) for name in names]
        most = self._bit_count or max(len(bits) for _, bits in self._targets) // 2
        if most * self._count > _MOST_BITS_IN_ALL:
            raise Error(
                f"{self._count:,} faults of {most:,} bits are too many to list; give fewer "
                f"{request.name('faults')}, or a smaller {request.name('bit_range')}"
            )

    def _bits_of(self, simulation: Simulation, target: str) -> range:
        request = self._request
        width = _core.bits_of_target(simulation.native, encoded(request.option("targets", target)))
        bits = request.bit_range if isinstance(request.bit_range, range) else range(width)
        if bits[-1] >= width:
            raise Error(
                f'{request.name("bit_range")}: "{target}" has no bit {bits[-1]}; '
                f"stay within 0 to {width - 1}, or choose other targets"
            )
        if len(bits) < (self._bit_count or 1):
            raise Error(
                f'{request.name("bit_count")}: "{target}" has only {len(bits)} bits to choose '
                "from; give fewer, or choose other targets"
            )
        return bits

    def faults(self, spans: list[tuple[int, int]]) -> list[Fault]:
        """Each cycle of the spans is as likely as any other, and so is each kind and target."""
        ends = list(accumulate(end - first for first, end in spans))
        faults = []
        for _ in range(self._count):
            offset = self._random.randrange(ends[-1])
            span = bisect_right(ends, offset)
            cycle = spans[span][1] - (ends[span] - offset)
            kind = self._random.choice(self._kinds)
            if kind == "skip":
                faults.append(Fault(cycle, None, kind, []))
            else:
                target, bits = self._random.choice(self._targets)
                faults.append(Fault(cycle, target, kind, self._some_of(bits)))
        return faults

    def _some_of(self, bits: range) -> list[int]:
        if self._bit_count == 1:
            return [self._random.choice(bits)]
        if self._bit_count is not None:
            return sorted(self._random.sample(bits, self._bit_count))
        chosen: list[int] = []
        while not chosen:
            chosen = list(compress(bits, self._random.randbytes(len(bits)).translate(_LOWEST_BIT)))
        return chosen
