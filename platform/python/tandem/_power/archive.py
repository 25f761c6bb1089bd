"""A trace as an .npz file, written in memory that does not grow with the run."""

import io
import struct
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import IO, Any, Self

import numpy as np
from numpy.typing import NDArray

from tandem._files import CannotWrite, Output
from tandem._power.arrays import SAMPLE_BYTES, times, type_of, view_of

_SPAN = struct.Struct("QQ")
_PIECE_BYTES = 1 << 18


class Archive:
    """A zip holds one array after another, so each waits in a nameless file until `finish`."""

    def __init__(self, output: Output, names: Sequence[str], rate: float) -> None:
        self._output, self._rate = output, rate
        self._count = 0
        self._offsets: dict[str, int] = {}
        self._files = ExitStack()
        with self._writing():
            self._spans = self._spool()
            self._spools = {name: self._spool() for name in names}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):  # Closing flushes, and the disk may be full.
            self._files.close()

    def _spool(self) -> IO[bytes]:
        return self._files.enter_context(tempfile.TemporaryFile(dir=self._output.draft.parent))

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise CannotWrite(
                f"cannot write {self._output.path} after {self._count:,} samples: "
                f"{error.strerror}; make room, trace only a region, or lower probe.sample_rate"
            ) from None

    def add(self, first: int, samples: Mapping[str, Any]) -> None:
        count = samples["chip_a"].nbytes // SAMPLE_BYTES
        with self._writing():
            self._spans.write(_SPAN.pack(first, count))
            for name, spool in self._spools.items():
                spool.write(view_of(name, samples))
        self._count += count

    def finish(self) -> None:
        # Truncating would make ext4 flush it.
        with (
            self._output.writing() as draft,
            self._writing(),
            draft.open("r+b") as file,
            zipfile.ZipFile(file, "w") as archive,
        ):

            def store(name: str, pieces: Iterable[bytes | memoryview]) -> None:
                # A ZipInfo has a fixed date, so that equal runs give equal files.
                with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as member:
                    member.write(_header(name, self._count))
                    self._offsets[name] = file.tell()
                    member.writelines(pieces)

            for name, spool in self._spools.items():
                store(name, _drained(spool, _PIECE_BYTES))
            spans = map(_SPAN.unpack, _drained(self._spans, _SPAN.size))
            store("time_s", (piece.data for piece in times(spans, self._rate)))

    def mapped(self) -> dict[str, NDArray[Any]]:
        """The finished file's arrays, which are read as they are used."""
        return {
            name: np.memmap(self._output.draft, type_of(name), "r", offset, (self._count,))
            for name, offset in self._offsets.items()
        }


def _drained(spool: IO[bytes], size: int) -> Iterator[bytes]:
    with spool:  # Its room on the disk is free for the next array.
        spool.seek(0)
        yield from iter(partial(spool.read, size), b"")


def _header(name: str, count: int) -> bytes:
    header = io.BytesIO()
    fields = {"descr": type_of(name).str, "fortran_order": False, "shape": (count,)}
    np.lib.format.write_array_header_1_0(header, fields)
    return header.getvalue()
