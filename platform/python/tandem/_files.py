"""Output files that appear whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tandem._error import Error


def refuse_to_overwrite(output: str | None, inputs: Iterable[str | None]) -> None:
    for name in filter(None, inputs):
        with suppress(OSError):  # Either may not exist.
            if output and Path(output).is_file() and Path(output).samefile(name):
                raise Error(f"{output} is one of the files to read; give the output another name")


@contextmanager
def replacing(path: str) -> Iterator[Path]:
    """Gives a file to write, which becomes `path` if all goes well.

    A path that cannot be written is refused on entry, before any work is spent on it.
    """
    target = Path(path)
    try:
        if target.is_dir():
            raise Error(f"cannot write {path or '.'}: it is a folder; name a file")
        if target.exists() and not target.is_file():
            yield target  # A device or a pipe must not be replaced.
            return
        target = Path(os.path.realpath(target))
        draft = target.with_name(f".tandem-{os.urandom(4).hex()}")
        draft.touch()
        try:
            yield draft
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise Error(f"cannot write {path}: {error.strerror}; check the path and the disk") from None
