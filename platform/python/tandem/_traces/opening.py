"""tandem.open_traces"""

import os
import warnings
from dataclasses import replace
from pathlib import Path

from tandem._error import Error
from tandem._traces import layout
from tandem._traces.traces import Traces


def open_traces(path: str | os.PathLike[str]) -> Traces:
    """Opens a stored set of traces. One that is unfinished gives what it has, with a warning.

    Args:
        path: A ``.zarr`` folder from ``tandem capture``, whose samples are read as they are
            indexed, or an ``.npz`` file from :func:`export_traces`, which is mapped into memory.

    Raises:
        Error: It is no set of traces, has a newer format, or is damaged. Indexing ``traces``
            raises it too, if the samples asked for are missing or fail their checksum.
    """
    name = layout.path_text(path)
    return replace(_read(name), _source=os.path.realpath(name))


def _read(name: str) -> Traces:
    from tandem._traces import npz

    try:
        if not Path(name).is_dir():
            return npz.read(name)
        attributes = layout.attributes_of(name)
    except OSError as error:
        raise Error(f"cannot read {name}: {error.strerror}; check the path") from None
    if attributes is None:
        raise Error(f"{name or '.'} is no set of traces; name one that `tandem capture` made")
    finished, planned = attributes["finished"], attributes["planned"]
    if not finished:
        raise Error(f"{name} has no traces yet; run its capture again")

    from tandem._traces import zarr_reader

    traces = zarr_reader.read(name, attributes)
    if finished < planned:
        warnings.warn(
            f"{name} has only {finished:,} of its {planned:,} traces; "
            "run its capture again to finish it",
            stacklevel=3,
        )
    return traces
