"""The native simulation, as the Python API and the command line both use it."""

import json
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from tandem import _brown_out, _core
from tandem._config_paths import as_in_config, paths_in
from tandem._digests import sha256_of
from tandem._error import Error
from tandem._files import scratch_folder
from tandem._saved_result import portable, warn_of_changes

PACKAGE = Path(__file__).parent
BUNDLED_CONFIGS = PACKAGE / "configs"
RESULT_FORMAT = _core.result_format


class Override(NamedTuple):
    path: str
    value: str  # JSON, or else text.
    source: str  # What a message calls it.


class Option(NamedTuple):
    text: str
    source: str


def energy_on(source: str) -> Override:
    return Override("energy", "true", source)


def encoded(texts: Sequence[str]) -> tuple[bytes, ...]:
    try:
        return tuple(map(os.fsencode, texts))
    except UnicodeError:
        raise Error(f"{texts[0]!a} is not valid text; remove the lone surrogate") from None


_Texts = tuple[bytes, ...]


def _request(
    config: str | os.PathLike[str],
    overrides: Sequence[Override],
    firmware: Option | None,
    regions: Sequence[Option],
) -> tuple[bytes, bytes, list[_Texts], _Texts | None, list[_Texts]]:
    return (
        encoded([os.fspath(config)])[0],
        os.fsencode(BUNDLED_CONFIGS),
        [encoded(override) for override in overrides],
        encoded(firmware) if firmware else None,
        [encoded(region) for region in regions],
    )


def resolve(
    config: str | os.PathLike[str],
    overrides: Sequence[Override],
    firmware: Option | None,
    regions: Sequence[Option],
) -> tuple[dict[str, Any], list[str]]:
    """The config of such a Simulation, and the files read for it. Its chip may yet be refused."""
    resolved, paths = _core.resolve(*_request(config, overrides, firmware, regions))
    return resolved, [os.fsdecode(path) for path in paths]


class Simulation:
    def __init__(
        self,
        config: str | os.PathLike[str],
        overrides: Sequence[Override] = (),
        firmware: Option | None = None,
        regions: Sequence[Option] = (),
        *,
        load_firmware: bool = True,
        timeline: bool = False,
    ) -> None:
        request = _request(config, overrides, firmware, regions)
        self.native = _core.Simulation(*request, load_firmware, timeline)
        if load_firmware and (recorded := _core.recorded_files(self.native)):
            warn_of_changes(recorded, self.firmware_hashes)
        self._lock = threading.RLock()
        # Makes the next run in place of `resume`. A remote debugger sets it.
        self.pilot: Callable[[], None] | None = None
        # Once that has moved the main core, a return to the entry point is no sign of a fault.
        self.counts_restarts = True

    def varied(self, *overrides: Override, regions: Sequence[Option] = ()) -> "Simulation":
        """Another like this one, at reset. It reads all files but the configs again."""
        config = self.description["config"]
        named = paths_in(config)
        for file in self.files_read:
            # Opening a pipe again could give other bytes, or wait for ever.
            if as_in_config(file) in named and not Path(file).is_file():
                raise Error(f"{file} must be read again, so it must be a plain file and stay")
        with scratch_folder() as folder:
            path = folder / "platform.json"
            path.write_text(json.dumps(config))
            other = Simulation(path, overrides, None, regions)
        if other.firmware_hashes != self.firmware_hashes:
            changed = other.firmware_hashes.items() ^ self.firmware_hashes.items()
            is_plugin = any(key.startswith("plugins.") for key, _ in changed)
            what = "a plug-in" if is_plugin else "the firmware"
            raise Error(f"{what} has changed since the platform was made; make a new one")
        return other

    @cached_property
    def description(self) -> dict[str, Any]:
        """The clocks, the memory map and the resolved config."""
        return self.native.describe()

    @property
    def has_energy(self) -> bool:
        return "power" in self.description

    @property
    def supply(self) -> str:
        """The supply's name."""
        components: dict[str, Any] = self.description["config"]["components"]
        return next(name for name, each in components.items() if each["type"].startswith("supply."))

    @property
    def sample_rate(self) -> float:
        rate: float = self.description["power"]["sample_rate_hz"]
        return rate

    @property
    def files_read(self) -> list[str]:
        """The configs, the plug-ins, the firmware and the inputs' files."""
        return [os.fsdecode(path) for path in self.native.files_read()]

    def in_charge(self) -> AbstractContextManager[object]:
        """Whoever moves the simulation holds this. A callback must not wait for it."""
        _core.refuse_nesting()
        return self._lock

    def run(self, inputs: str = "{}", *, size_supply: bool = True) -> dict[str, Any]:
        """Runs from reset. `inputs` is a JSON object. Sizing repeats a run that browns out."""
        with self.in_charge():
            start = time.perf_counter()
            self.native.pause_nowhere()
            self.native.reset(os.fsencode(inputs))
            result = self.resume(start)
            if size_supply and _brown_out.is_cause_of(result):
                ample = Override(
                    f"{self.supply}.capacitance", _brown_out.AMPLE_CAPACITANCE, "supply"
                )
                with suppress(Error):
                    whole = self.varied(ample).run(inputs, size_supply=False)
                    _brown_out.size_for(result["fault"], whole, self.supply)
            return result

    @contextmanager
    def listening_to_power(
        self,
        listener: Callable[[int, dict[str, Any]], object],
        regions: Sequence[Option] = (),
        *,
        detail: bool = False,
    ) -> Iterator[None]:
        """Runs from reset hand it the index of a sample, and views of that one and the next."""
        with self.in_charge():
            self.native.listen_to_power(listener, [encoded(each) for each in regions], detail)
            try:
                yield
            finally:
                self.native.listen_to_power(None, [], False)

    def timeline(self) -> dict[str, Any]:
        """Of the last run: spans of cycles for each core, unit and core's regions."""
        return self.native.timeline()

    def resume(self, start: float | None = None) -> dict[str, Any]:
        """Runs on to the pause that is set, or to a hit. The host's time counts from `start`."""
        start = time.perf_counter() if start is None else start
        if self.pilot is not None:
            pilot, self.pilot = self.pilot, None
            pilot()
            return self.result(start)
        pause = self.native.resume_to_hit()
        result = self.result(start)
        if pause is not None:
            # The main core may have run ahead of another's hit, as far as its own end.
            result.pop("fault", None)
            result |= {"stop": "paused", "exit_code": None, "pause": pause}
        return result

    def result(self, start: float | None = None) -> dict[str, Any]:
        """As it stands."""
        fields = self.native.result()
        if not self.counts_restarts:
            fields.pop("restarts", None)
        seconds = 0 if start is None else time.perf_counter() - start
        return {
            "format": RESULT_FORMAT,
            **fields,
            "config": self._portable_config | fields["config"],
            "firmware_sha256": dict(self.firmware_hashes),
            "version": _core.version,
            "host": {"seconds": seconds},
        }

    @cached_property
    def _portable_config(self) -> dict[str, Any]:
        """The native result has only the inputs, since the rest is the same in every run."""
        return portable(self.description["config"])

    @cached_property
    def firmware_hashes(self) -> dict[str, str]:
        images = self.native.loaded_files()
        return {core: sha256_of(image) for core, image in images.items()}
