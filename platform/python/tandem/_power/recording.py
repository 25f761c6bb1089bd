"""Runs that keep their samples, in memory or in a file."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tandem._files import refuse_to_overwrite, replacing
from tandem._power.archive import Archive
from tandem._power.arrays import SAMPLE_BYTES, as_trace, names_of, times, type_of, view_of
from tandem._power.trace import PowerTrace
from tandem._simulation import Option, Simulation


def in_memory(
    simulation: Simulation, inputs: str, regions: Sequence[Option] = (), *, detail: bool = False
) -> PowerTrace:
    contents = {name: bytearray() for name in names_of(simulation, detail=detail)}
    spans: list[tuple[int, int]] = []

    def keep(first: int, samples: Mapping[str, Any]) -> None:
        spans.append((first, samples["chip_a"].nbytes // SAMPLE_BYTES))
        for name, content in contents.items():
            content.extend(view_of(name, samples))

    with simulation.listening_to_power(keep, regions, detail=detail):
        result = simulation.run(inputs)
    arrays = {name: np.frombuffer(content, type_of(name)) for name, content in contents.items()}
    arrays["time_s"] = np.empty(len(arrays["chip_a"]))
    done = 0
    for piece in times(spans, simulation.sample_rate):
        arrays["time_s"][done : done + len(piece)] = piece
        done += len(piece)
    return as_trace(arrays, simulation.sample_rate, result)


def in_file(
    simulation: Simulation, inputs: str, regions: Sequence[Option], path: str, *, detail: bool
) -> PowerTrace:
    refuse_to_overwrite(path, simulation.files_read)
    names = names_of(simulation, detail=detail)
    with replacing(path) as draft, Archive(path, draft, names, simulation.sample_rate) as archive:
        with simulation.listening_to_power(archive.add, regions, detail=detail):
            result = simulation.run(inputs)
        archive.finish()
        return as_trace(archive.mapped(), simulation.sample_rate, result)
