"""A set of traces as one file, for other tools."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from tandem._error import Error
from tandem._files import Output, Outputs
from tandem._traces import layout
from tandem._traces.traces import Traces

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

SUFFIXES = (".npz", ".trs")

_BLOCK_SAMPLES = 1 << 22


def export_traces(traces: Traces, path: str | os.PathLike[str]) -> None:
    """Writes traces to one file, which appears whole or not at all. They need not fit in memory.

    Args:
        traces: A whole set, as from :func:`open_traces`, or one batch.
        path: Its suffix chooses the format: ``.npz`` for NumPy, or ``.trs`` for Riscure's tools.

    Raises:
        Error: The suffix is unknown, the file cannot be written, it is the set's own or lies
            within it, or the set is damaged.
    """
    if not isinstance(traces, Traces):
        raise Error(f"a {type(traces).__name__} is no set of traces; give what open_traces gives")
    name = layout.path_text(path)
    check_suffix(name)
    with Outputs() as outputs:
        if traces._source is not None:
            spare_set(traces._source, outputs, [name])
        write_traces(traces, outputs.add(name))


def spare_set(source: str, outputs: Outputs, paths: Iterable[str]) -> None:
    """Refuses an output that would replace a set's file, or lie in its folder."""
    outputs.spare([source])
    for path in paths:
        if os.path.realpath(path).startswith(os.path.realpath(source) + os.sep):
            raise Error(f"{path} lies within the set {source}; write it elsewhere")


def write_traces(traces: Traces, file: Output) -> None:
    if not len(traces):
        raise Error(f"there are no traces to write to {file.path}; capture some")
    with file.writing() as draft:
        if Path(file.path).suffix.lower() == ".npz":
            from tandem._traces import npz

            npz.write(draft, traces, _blocks(traces))
        else:
            from tandem._traces import trs

            trs.write(file.path, draft, traces, _blocks(traces))


def check_suffix(path: str) -> None:
    if Path(path).suffix.lower() not in SUFFIXES:
        raise Error(f"cannot tell the format of {path}; end its name in {' or '.join(SUFFIXES)}")


def _blocks(traces: Traces) -> Iterator["NDArray[np.int16]"]:
    """Whole chunks, if the samples have any, so that none is read twice."""
    samples = traces.traces
    chunk_rows = getattr(samples, "chunks", (1,))[0]
    step = chunk_rows * max(1, _BLOCK_SAMPLES // max(1, chunk_rows * samples.shape[1]))
    for first in range(0, len(traces), step):
        yield samples[first : first + step]
