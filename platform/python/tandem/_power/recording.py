"""A run that keeps its samples, in memory or in a file."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from tandem._files import Output
from tandem._power.archive import Archive
from tandem._power.arrays import SAMPLE_BYTES, all_times, as_trace, names_of, type_of, view_of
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
        return as_trace(arrays, partial(all_times, spans, rate), rate, result)

    def in_file(self, file: Output) -> PowerTrace:
        names, rate = names_of(self.simulation, detail=self.detail), self.simulation.sample_rate
        with Archive(file, names, rate) as archive:
            result = self._perform(archive.add)
            archive.finish()
            arrays = archive.mapped()
        return as_trace(arrays, partial(np.asanyarray, arrays.pop("time_s")), rate, result)

    def _perform(self, listener: Callable[[int, Mapping[str, Any]], None]) -> dict[str, Any]:
        with self.simulation.listening_to_power(listener, self.regions, detail=self.detail):
            return self.simulation.run(self.inputs, size_supply=self.size_supply)
