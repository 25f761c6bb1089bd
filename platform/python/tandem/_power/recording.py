"""A run that keeps its samples, in memory or in a file."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tandem._power.archive import Archive
from tandem._power.arrays import SAMPLE_BYTES, as_trace, names_of, times, type_of, view_of
from tandem._power.trace import PowerTrace
from tandem._simulation import Option, Simulation


class Run(NamedTuple):
    simulation: Simulation
    inputs: str = "{}"
    regions: Sequence[Option] = ()
    detail: bool = False
    size_supply: bool = True

    def in_memory(self) -> PowerTrace:
        contents = {name: bytearray() for name in names_of(self.simulation, detail=self.detail)}
        spans: list[tuple[int, int]] = []

        def keep(first: int, samples: Mapping[str, Any]) -> None:
            spans.append((first, samples["chip_a"].nbytes // SAMPLE_BYTES))
            for name, content in contents.items():
                content.extend(view_of(name, samples))

        result, rate = self._perform(keep), self.simulation.sample_rate
        arrays = {name: np.frombuffer(content, type_of(name)) for name, content in contents.items()}
        arrays["time_s"] = np.empty(len(arrays["chip_a"]))
        done = 0
        for piece in times(spans, rate):
            arrays["time_s"][done : done + len(piece)] = piece
            done += len(piece)
        return as_trace(arrays, rate, result)

    def in_file(self, path: str, draft: Path) -> PowerTrace:
        """Writes to `draft`, which messages call `path`."""
        names, rate = names_of(self.simulation, detail=self.detail), self.simulation.sample_rate
        with Archive(path, draft, names, rate) as archive:
            result = self._perform(archive.add)
            archive.finish()
            return as_trace(archive.mapped(), rate, result)

    def _perform(self, listener: Callable[[int, Mapping[str, Any]], None]) -> dict[str, Any]:
        with self.simulation.listening_to_power(listener, self.regions, detail=self.detail):
            return self.simulation.run(self.inputs, size_supply=self.size_supply)
