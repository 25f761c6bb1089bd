"""What Platform.capture gives."""

import os
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING

from tandem._error import Error
from tandem._files import Outputs
from tandem._traces.traces import Traces

if TYPE_CHECKING:
    from tandem._capture.batches import Batches


class Capture(Iterator[Traces]):
    """Traces that are made as they are asked for, in batches of a few megabytes."""

    def __init__(self, batches: "Batches") -> None:
        self._batches = batches
        self._rest = _warning_at_the_end(batches)

    def __next__(self) -> Traces:
        return next(self._rest)

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Stores all the traces, for :func:`open_traces`. A save that was stopped goes on.

        Args:
            path: A folder for Zarr, or an ``.npz`` or ``.trs`` file.
            overwrite: Replaces a Zarr set that another capture has made.
        """
        from tandem._capture.saving import save, tidy_up

        if not isinstance(path, str | os.PathLike):
            raise Error(f"save: a {type(path).__name__} names no file; give a path")
        with Outputs() as outputs:
            save(self._batches, os.fspath(path), outputs, overwrite=bool(overwrite))
        tidy_up(os.fspath(path))
        for text in self._batches.warnings():
            warnings.warn(text, stacklevel=2)


def _warning_at_the_end(batches: "Batches") -> Iterator[Traces]:
    yield from batches.make()
    for text in batches.warnings():
        warnings.warn(text, stacklevel=3)
