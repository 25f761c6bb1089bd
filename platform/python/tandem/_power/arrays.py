"""The arrays of a trace: their names, their types and their time axis."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tandem._power.trace import PowerTrace
from tandem._result import Result
from tandem._simulation import Simulation

COMPONENT = "components."
SAMPLE_BYTES = 4
TIMES_AT_ONCE = 1 << 16


def names_of(simulation: Simulation, *, detail: bool) -> list[str]:
    """All but time_s, which is worked out afterwards."""
    config = simulation.description["config"]
    names = ["chip_a", "pin_a", "vdd_v"]
    if config.get("probe", {}).get("serial_baud"):
        names.append("serial_v")
    if detail:
        names += ["pc", *(COMPONENT + name for name in config["components"])]
    return names


def type_of(name: str) -> np.dtype[Any]:
    return np.dtype({"time_s": np.float64, "pc": np.uint32}.get(name, np.float32))


def view_of(name: str, samples: Mapping[str, Any]) -> memoryview:
    """Finds an array in what the native side hands to a listener."""
    view: memoryview = samples.get(name) or samples["components"][name.removeprefix(COMPONENT)]
    return view


def times(spans: Iterable[tuple[int, int]], rate: float) -> Iterator[NDArray[np.float64]]:
    """In pieces, for the first index and the count of each span of samples."""
    for first, count in spans:
        for start in range(first, first + count, TIMES_AT_ONCE):
            piece = np.arange(start, min(start + TIMES_AT_ONCE, first + count), dtype=np.float64)
            piece /= rate
            yield piece


def as_trace(arrays: Mapping[str, NDArray[Any]], rate: float, result: dict[str, Any]) -> PowerTrace:
    shares = {
        name.removeprefix(COMPONENT): each
        for name, each in arrays.items()
        if name.startswith(COMPONENT)
    }
    return PowerTrace(
        result=Result(result),
        sample_rate_hz=rate,
        components=shares or None,
        **{name: each for name, each in arrays.items() if not name.startswith(COMPONENT)},
    )
