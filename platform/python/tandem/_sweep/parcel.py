"""A platform with the files that it needs, for a worker that has none of them."""

import functools
import hashlib
import json
import os
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tandem._config_paths import as_in_config, paths_in, with_paths
from tandem._error import Error
from tandem._models import blame, classes
from tandem._saved_result import portable
from tandem._simulation import Simulation
from tandem._sweep.grid import Grid


@dataclass(frozen=True, eq=False)
class File:
    path: str
    real_path: str
    content: bytes
    sha256: str

    @property
    def name(self) -> str:
        return as_in_config(self.path)


# With slots, so that nothing is cached on one while another thread pickles it.
@dataclass(frozen=True, eq=False, slots=True)
class Parcel:
    config: dict[str, Any]  # Resolved, so it extends nothing.
    portable_config: dict[str, Any]
    files: tuple[File, ...]
    classes: dict[str, bytes]  # The plug-ins that are classes of the script, pickled.
    digest: str  # Of all that.


class Packer:
    """Reads each file once, so that a build during the sweep does not reach its rows."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._files: dict[str, File] = {}
        self._needed: dict[tuple[str, ...], tuple[File, ...]] = {}
        self._configs: dict[str, bytes] = {}
        self._pickled = functools.cache(classes.pickled)

    @property
    def files_read(self) -> list[str]:
        return [*self._configs, *self._files]

    def pack(self, row: int) -> Parcel:
        """Raises Error if the row's config is refused. A worker may yet refuse its chip."""
        config, read = self._grid.resolve(row)
        named = paths_in(config)
        configs = [path for path in read if as_in_config(path) not in named]
        for path in configs:
            if path not in self._configs:
                self._configs[path] = _read(path)
        if named not in self._needed:
            # Only loading shows which of SDCC's files count.
            read = self._grid.open(row).files_read
            paths = dict.fromkeys(path for path in read if path not in configs)
            self._needed[named] = tuple(map(self._file, paths))
        return _parcel(config, self._needed[named], self._pickled)

    def changed_config(self) -> str | None:
        for path, content in self._configs.items():
            if not os.access(path, os.R_OK) or _read(path) != content:
                return path
        return None

    def _file(self, path: str) -> File:
        if path not in self._files:
            self._files[path] = _file(path)
        return self._files[path]


def parcel_of(simulation: Simulation) -> Parcel:
    """Of one that `varied` has made, so that the first file that it read was its only config."""
    paths = dict.fromkeys(simulation.files_read[1:])
    return _parcel(simulation.description["config"], tuple(map(_file, paths)), classes.pickled)


def _parcel(
    config: dict[str, Any], files: tuple[File, ...], pickled: Callable[[str], bytes]
) -> Parcel:
    models = {name: pickled(name) for name in config.get("plugins", ()) if classes.is_class(name)}
    contents = json.dumps([config, [file.sha256 for file in files]]).encode()
    digest = hashlib.sha256(b"".join([contents, *models.values()]))
    return Parcel(config, portable(config), files, models, digest.hexdigest())


def _file(path: str) -> File:
    content = _read(path)
    return File(path, os.path.realpath(path), content, hashlib.sha256(content).hexdigest())


def _read(path: str) -> bytes:
    try:
        if not Path(path).is_file():
            raise Error(f"{path} is read more than once, so it must be a plain file")
        return Path(path).read_bytes()
    except OSError as error:
        raise Error(f"cannot read {path}: {error.strerror}; check the path") from None


class Unpacker:
    """Writes a parcel's files below `root`."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._written: set[str] = set()
        self._apart: dict[str, Path] = {}
        self._originals: dict[str, str] = {}

    def unpack(self, parcel: Parcel) -> Path:
        """Gives the config's path."""
        named = paths_in(parcel.config)
        if all(file.name in named for file in parcel.files):
            places = {file.name: str(self._write_apart(file)) for file in parcel.files}
        else:
            places = self._lay_out(parcel.files)
        self._originals |= {place: name for name, place in places.items()}
        places |= {name: classes.unpickled(content) for name, content in parcel.classes.items()}
        config = Path(self._root, "config.json")
        moved = with_paths(parcel.config, lambda name: places.get(name, name))
        config.unlink(missing_ok=True)  # Truncating would make ext4 flush it.
        config.write_text(json.dumps(moved))
        return config

    def model_errors(self) -> AbstractContextManager[None]:
        """What a model raises becomes an Error that names the user's file, and not its copy."""
        return blame.model_errors(self._originals)

    def _write_apart(self, file: File) -> Path:
        """In one folder of its own, since removing a folder can take longer than a row."""
        if file.path not in self._apart:
            place = Path(self._root, str(len(self._apart)), Path(file.path).name)
            place.parent.mkdir()
            place.write_bytes(file.content)
            self._apart[file.path] = place
        return self._apart[file.path]

    def _lay_out(self, files: tuple[File, ...]) -> dict[str, str]:
        """As they lie on the machine that packed them, for SDCC's files find one another."""
        for file in files:
            if file.path not in self._written:
                self._write(file, files)
                self._written.add(file.path)
        return {file.name: str(self._place(file.path)) for file in files}

    def _place(self, path: str) -> Path:
        return Path(self._root, "files", os.path.normpath(path).lstrip("/"))

    def _write(self, file: File, others: Iterable[File]) -> None:
        real = self._place(file.real_path)
        real.parent.mkdir(parents=True, exist_ok=True)
        real.write_bytes(file.content)
        links = [self._place(file.path)]
        if file.path.endswith(".rst"):
            # A map may name a listing by an absolute path, but beside the map is tried first.
            maps = (other for other in others if other.path.lower().endswith(".map"))
            links += [self._place(each.path).with_name(Path(file.path).name) for each in maps]
        for link in links:
            if not link.exists():
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(real)
