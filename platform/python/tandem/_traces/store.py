"""A set of traces in a folder, which a capture fills batch by batch and can resume.

Zarr replaces each file whole, and the group's attributes are written last. So whatever they count
is there, however a capture ended, and whatever lies beyond is dropped when the next one begins.
"""

import fcntl
import json
import os
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from tandem._error import Error
from tandem._files import CannotWrite
from tandem._traces import layout
from tandem._traces.traces import Traces

if TYPE_CHECKING:
    from tandem._traces.zarr_writer import Writer

COMMIT_SECONDS = 1.0  # A commit costs more than making a batch does.

_DRAFT = ".tandem-draft"  # Within the folder. It holds a new set until that has a batch.
_ARRAY = r"(traces|lengths|same_path|fixed|pc|component|(in|out)puts/[^/]+)"
_PARTIAL = r"\.[0-9a-f]{32}\.partial"  # Zarr's name for a file that it is writing.
_OUR_FILE = re.compile(
    rf"({_ARRAY}/|(in|out)puts/)?zarr(\.json|{_PARTIAL})|{_ARRAY}/c(/\d+)+({_PARTIAL})?"
)


class Store:
    """Holds the folder's lock from entry to exit. `recipe` is JSON that decides all the traces."""

    def __init__(self, path: str, recipe: dict[str, Any], *, overwrite: bool) -> None:
        self._path, self._folder, self._overwrite = path, Path(path), overwrite
        self._recipe = json.loads(json.dumps(recipe))  # As it will be read back.
        self._writer: Writer | None = None
        self._planned = 0
        self._commit_due = 0.0
        self._undo = ExitStack()

    @property
    def finished(self) -> int:
        """The traces that are safely there. With `overwrite`, the old ones do not count."""
        return 0 if self._writer is None else self._writer.finished

    def __enter__(self) -> Self:
        from tandem._traces.zarr_writer import Writer

        with self._writing(), ExitStack() as undo:
            self._lock(undo)
            old = layout.attributes_of(self._path)
            partials = self._look_through(is_set=old is not None)
            resumes = old is not None and old["finished"] > 0 and not self._overwrite
            if old is not None and resumes:
                self._refuse_other_recipe(old.get("recipe"))
            for partial in partials:
                partial.unlink()
            self._drop_draft()
            (self._folder / _DRAFT).mkdir()  # To learn now whether the folder can be written.
            self._drop_draft()
            if resumes:
                self._writer = Writer.resume(self._path)
            self._undo = undo.pop_all()
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        # What ended the capture says more than a commit that fails after it.
        with self._undo, suppress(*([Error] if error else [])), self._writing():
            if self._writer is not None and self._writer.written > self.finished:
                self._writer.commit(self._planned)
        if isinstance(error, KeyboardInterrupt) and self.finished:
            error.add_note(f"{self._path} keeps {self.finished:,} traces; run this again to go on")

    def add(self, batch: Traces, planned: int) -> None:
        """Writes a batch that leaves no gap. `planned` is the total wanted.

        `finished` follows with a batch that comes a second after it last did, and at the end.
        """
        written = 0 if self._writer is None else self._writer.written
        if batch.first > written:
            raise ValueError(f"traces {written} to {batch.first - 1} were left out")
        self._planned = planned
        with self._writing():
            # The first batch decides the chunks, so a short one is not built on.
            if self._writer is None or (batch.first == 0 and len(batch) > written):
                self._begin(batch, planned)
            else:
                self._writer.write(batch)
                if self._writer.written < planned and time.monotonic() < self._commit_due:
                    return
                self._writer.commit(planned)
        self._commit_due = time.monotonic() + COMMIT_SECONDS

    def _begin(self, batch: Traces, planned: int) -> None:
        from tandem._traces.zarr_writer import Writer

        draft = self._folder / _DRAFT
        try:
            writer = Writer.create(str(draft), batch, self._recipe, planned)
            writer.write(batch)
            writer.flush()
            self._writer = None
            # From here on the folder is a set of no traces, whatever arrays it has.
            (draft / layout.METADATA).replace(self._folder / layout.METADATA)
            for old in list(self._folder.iterdir()):
                if re.fullmatch(rf"{_ARRAY}|(in|out)puts", old.name):
                    shutil.rmtree(old)
            for new in list(draft.iterdir()):
                new.rename(self._folder / new.name)
        finally:
            self._drop_draft()
        self._writer = Writer(self._path)
        self._writer.count(len(batch), batch.traces.shape[1], planned)

    def _lock(self, undo: ExitStack) -> None:
        if not self._path or (self._folder.exists() and not self._folder.is_dir()):
            raise Error(f"{self._path!r} is no folder, as a set of traces is; give another name")
        made = False
        with suppress(FileExistsError):
            self._folder.mkdir()
            made = True
        folder = os.open(self._folder, os.O_RDONLY | os.O_DIRECTORY)
        undo.callback(os.close, folder)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Error(
                f"another capture is writing {self._path}; wait for it, or give another name"
            ) from None
        undo.callback(fcntl.flock, folder, fcntl.LOCK_UN)  # A forked worker may share it.
        if made:
            undo.callback(self._remove_if_empty)

    def _look_through(self, *, is_set: bool) -> list[Path]:
        """Refuses what is not ours, and gives the files that a killed capture left half written."""
        partials = []
        for top in sorted(self._folder.iterdir()):
            if top.name == _DRAFT and not top.is_symlink():
                continue
            for file in _files(top) if is_set else [top]:
                name = file.relative_to(self._folder).as_posix()
                if not (is_set and _OUR_FILE.fullmatch(name)):
                    raise Error(
                        f"{self._path} holds {name}, which is no part of a set of traces; "
                        "move that away, or give another name"
                    )
                if file.suffix == ".partial":
                    partials.append(file)
        return partials

    def _refuse_other_recipe(self, old: object) -> None:
        key = next(_differences(old, self._recipe, ()), None)
        if key is not None:
            raise Error(
                f"{self._path} holds traces that differ in {key or 'their recipe'}; "
                "give another name, or replace them with --overwrite (overwrite=True)"
            )

    def _drop_draft(self) -> None:
        shutil.rmtree(self._folder / _DRAFT, ignore_errors=True)

    def _remove_if_empty(self) -> None:
        with suppress(OSError):
            self._folder.rmdir()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            fix = "check the path and the disk"
            if self.finished:
                fix = f"at least {self.finished:,} traces are kept, so make room and run this again"
            raise CannotWrite(f"cannot write {self._path}: {error.strerror}; {fix}") from None


def _files(path: Path) -> Iterator[Path]:
    if path.is_dir() and not path.is_symlink():
        for child in path.iterdir():
            yield from _files(child)
    else:
        yield path


def _differences(old: object, new: object, place: tuple[str, ...]) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in new | old:
            yield from _differences(old.get(key, ...), new.get(key, ...), (*place, key))
    elif old != new:
        yield ".".join(place)
