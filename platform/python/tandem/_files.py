"""Output files that appear whole or not at all.

Each is written as a draft. Once all are complete, a draft is renamed over its file, or copied into
its pipe or device.
"""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from tandem._error import Error


class CannotWrite(Error):
    """The disk has failed us, after the work began."""


class Output:
    """Making one refuses a path that cannot be written, and leaves nothing on the disk."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._has_draft = False
        try:
            self._found = _status(path)
            self._descriptor = _standard_stream(self._found)
            self._refuse_unfit()
            self.is_stream = self._descriptor is not None or not _is_replaceable(self._found)
            self.target = Path(os.path.realpath(path))
            # Not in /tmp, which may be memory, and from where no rename leads.
            folder = _temporary_folder() if self.is_stream else self.target.parent
            self.draft = folder / f".tandem-{os.urandom(4).hex()}"
            self.draft.touch(exist_ok=False)
            self.draft.unlink()
        except OSError as error:
            raise Error(f"cannot write {path}: {error.strerror}; check its folder") from None
        except ValueError:
            raise Error(f"cannot write {path!r}: no file can have this name") from None

    def _refuse_unfit(self) -> None:
        mode = self._found.st_mode if self._found else 0
        if stat.S_ISDIR(mode) or self.path.rpartition("/")[2] in ("", ".", ".."):
            raise Error(f"cannot write {self.path or '.'}: it is a folder; name a file")
        # A rename would not ask, and neither would anything that root does.
        may_write = mode & 0o222 and os.access(self.path, os.W_OK)
        if self._found and self._descriptor is None and not may_write:
            raise Error(f"cannot write {self.path}: it is read-only; give another name")

    def refuse_to_replace(self, inputs: Iterable[str | None]) -> None:
        if self._found is None or not stat.S_ISREG(self._found.st_mode):
            return
        for name in filter(None, inputs):
            with suppress(OSError):  # An input may be gone.
                if os.path.samestat(self._found, Path(name).stat()):
                    raise Error(
                        f"{self.path} is one of the files to read; give the output another name"
                    )

    @contextmanager
    def writing(self, mode: int = 0o666) -> Iterator[Path]:
        """Gives the empty draft. `mode` is for a new file, less the umask."""
        with self._blamed():
            self._has_draft = True
            # What it replaces may be private.
            self.draft.touch(0o600 if self._found else mode, exist_ok=False)
            yield self.draft
            if self._found and not self.is_stream:
                self._take_after(self._found)

    def write(self, pieces: Iterable[str]) -> None:
        # A path may hold bytes that are no UTF-8.
        with (
            self.writing() as draft,
            draft.open("a", encoding="utf-8", errors="backslashreplace") as file,
        ):
            file.writelines(pieces)

    def _take_after(self, earlier: os.stat_result) -> None:
        with self.draft.open("rb") as draft:
            # Some file systems tell only now that they are full.
            os.fsync(draft.fileno())
        with suppress(OSError):  # Only root may give a file away.
            os.chown(self.draft, -1, earlier.st_gid)
            os.chown(self.draft, earlier.st_uid, -1)
        with suppress(OSError):  # FAT has no permissions.
            self.draft.chmod(earlier.st_mode & 0o777)

    def deliver(self) -> None:
        if not self._has_draft:
            return
        with self._blamed():
            if self.is_stream:
                self._pour()
            else:
                self.draft.replace(self.target)

    def _pour(self) -> None:
        import shutil

        with (
            suppress(BrokenPipeError),  # A reader such as `head` may have had enough.
            self.draft.open("rb") as draft,
            # Opening /dev/stdout anew would empty the file that the shell appends to.
            Path(self.path).open("wb")
            if self._descriptor is None
            else os.fdopen(self._descriptor, "wb", closefd=False) as stream,
        ):
            shutil.copyfileobj(draft, stream)

    def drop_draft(self) -> None:
        with suppress(OSError):
            self.draft.unlink()

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            disk = "it, and the disk of TMPDIR" if self.is_stream else "the disk"
            raise CannotWrite(f"cannot write {self.path}: {error.strerror}; check {disk}") from None


class Outputs:
    """The files of one command or call. Those that were written appear if its block ends well."""

    def __init__(self) -> None:
        self._by_option: dict[str, Output] = {}
        self._inputs: list[str] = []

    def add(self, path: str, option: str = "file") -> Output:
        """`option` is what messages call it."""
        output = Output(path)
        output.refuse_to_replace(self._inputs)
        for name, other in self._by_option.items():
            if other.target == output.target != Path(os.devnull):
                raise Error(f"{name} and {option} both name {path}; give each its own file")
        self._by_option[option] = output
        return output

    def spare(self, inputs: Iterable[str]) -> None:
        """Refuses any output, added before or after, that would replace one of these."""
        self._inputs += inputs
        for output in self._by_option.values():
            output.refuse_to_replace(self._inputs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        # Streams go first, since they can still fail, or wait for a reader.
        waiting = sorted(self._by_option.values(), key=lambda output: not output.is_stream)
        try:
            while error is None and waiting:
                waiting[0].deliver()
                waiting.pop(0)
        except BaseException as late:
            error = late
            raise
        finally:
            for output in self._by_option.values():
                output.drop_draft()
            files = ", ".join(output.path for output in waiting if not output.is_stream)
            if files and isinstance(error, CannotWrite | KeyboardInterrupt):
                error.add_note(f"not written, and left as before: {files}")


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder, whose disk gets the blame for an OSError in the block."""
    from tempfile import TemporaryDirectory

    try:
        with TemporaryDirectory(prefix="tandem-") as folder:
            yield Path(folder)
    except OSError as error:
        raise CannotWrite(f"cannot write a temporary file: {error.strerror}; set TMPDIR") from None


def _status(path: str) -> os.stat_result | None:
    try:
        return Path(path).stat()
    except FileNotFoundError:
        return None


def _is_replaceable(found: os.stat_result | None) -> bool:
    """/dev/fd may lead to a file that has no name."""
    return found is None or (stat.S_ISREG(found.st_mode) and found.st_nlink > 0)


def _standard_stream(found: os.stat_result | None) -> int | None:
    """The descriptor of standard output or error, if that is this file, and no device."""
    if found is None or stat.S_ISCHR(found.st_mode):
        return None
    for descriptor in (1, 2):
        with suppress(OSError):  # It may be closed.
            if os.path.samestat(found, os.fstat(descriptor)):
                return descriptor
    return None


def _temporary_folder() -> Path:
    import tempfile

    return Path(tempfile.gettempdir())
