"""Runs a copy of a finished simulation again, and keeps what it logs in temporary files."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property
from struct import Struct
from tempfile import TemporaryFile
from typing import IO, Any

from tandem import _core
from tandem._files import CannotWrite
from tandem._simulation import Override, Simulation

PICOSECONDS = 10**12
FOR_EVER = 2**64 - 1
MOST_RECORDS = 5_000_000
# The records of platform/debug/, by the kind of their log.
LAYOUTS = {
    "instructions": Struct("QQQIHH"),
    "accesses": Struct("QIIII"),
    "irq": Struct("QQ"),
    "fiq": Struct("QQ"),
    "power": Struct("Qddd"),
}

Window = tuple[int, int]


def joined(spans: Iterable[Window]) -> list[Window]:
    """In order, and with those that meet made one."""
    windows: list[Window] = []
    for first, end in sorted(spans):
        if windows and first <= windows[-1][1]:
            first, earlier_end = windows.pop()
            end = max(end, earlier_end)
        windows.append((first, end))
    return windows


class Log:
    """Records of one kind and component, in the order of time. With `last`, only so many stay."""

    def __init__(self, layout: Struct, file: IO[bytes], last: int | None) -> None:
        self._layout, self._file, self._last = layout, file, last
        self._tail = bytearray()
        self.count = 0

    def add(self, packed: bytes) -> None:
        self.count += len(packed) // self._layout.size
        self._tail += packed
        del self._tail[: -(self._last or 1) * self._layout.size]
        if self._last is None:
            self._file.write(packed)
            self._file.flush()

    @property
    def is_full(self) -> bool:
        return self._last is None and self.count >= MOST_RECORDS

    @property
    def latest(self) -> int:
        """The last record's moment, in the log's own unit."""
        return int(self._layout.unpack(self._tail[-self._layout.size :])[0])

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        if self._last is not None:
            yield from self._layout.iter_unpack(self._tail)
        self._file.seek(0)
        while packed := self._file.read(4096 * self._layout.size):
            yield from self._layout.iter_unpack(packed)


Logs = dict[tuple[str, str], Log]


class Replay:
    """A run that has ended, and the regions whose calls are wanted: all of the run if none."""

    def __init__(
        self, simulation: Simulation, result: dict[str, Any], regions: Sequence[str]
    ) -> None:
        self.simulation, self.result, self.regions = simulation, result, regions
        self.hertz = _core.clocks(simulation.native)
        self.cores = list(simulation.description["cores"])
        self.warnings: list[str] = []
        self.files = ExitStack()
        self._sample_hertz = 1
        self._rhythm = _core.rhythm(simulation.native)

    @cached_property
    def timeline(self) -> dict[str, Any]:
        timeline = self.simulation.timeline()
        if timeline["truncated"]:
            self.warn("the timeline is full, so traces lack the run's end; give it less to do")
        return timeline

    def warn(self, text: str) -> None:
        if f"warning: {text}" not in self.warnings:
            self.warnings.append(f"warning: {text}")

    def calls_on(self, core: str) -> list[Window]:
        """What is wanted of that core, in its cycles."""
        if not self.regions:
            return [(0, FOR_EVER)]
        last = self.result["components"][core]["cycles"]
        return joined(
            (first, end + (end == last))  # An instruction that faults may take no cycle.
            for track in self.timeline["tracks"]
            if (track["component"], track["kind"]) == (core, "regions")
            for name, first, end in track["spans"]
            if name in self.regions
        )

    @cached_property
    def windows(self) -> list[Window]:
        """What is wanted of the chip, in picoseconds of its own time."""
        if not self.regions:
            return [(0, FOR_EVER)]
        return joined(
            (first * PICOSECONDS // self.hertz[core], end * PICOSECONDS // self.hertz[core])
            for core in self.cores
            for first, end in self.calls_on(core)
        )

    def with_stalls(self, picoseconds: int) -> int:
        """From the chip's own time, which stands while the supply stops the clocks."""
        hertz, running, stalled = self._rhythm
        if not stalled:
            return picoseconds
        step = ((picoseconds + 1) * hertz - 1) // PICOSECONDS
        return picoseconds + step // running * stalled * PICOSECONDS // hertz

    def timer(self, component: str) -> Callable[[int], int]:
        """Gives the time at which each of its cycles begins."""
        hertz = self.hertz[component]
        if self._rhythm[2]:
            return lambda cycle: self.with_stalls(cycle * PICOSECONDS // hertz)
        return lambda cycle: cycle * PICOSECONDS // hertz

    def record(
        self,
        choose: Callable[[_core.TraceRun], None],
        *overrides: Override,
        last: int | None = None,
    ) -> Logs:
        """Runs until the last window has passed or a log is full. With `last`, to the end."""
        varied = self.simulation.varied(*overrides)
        copy = varied.native
        if varied.has_energy:
            self._sample_hertz = int(varied.sample_rate)
        run = _core.TraceRun(copy, MOST_RECORDS if last is None else FOR_EVER)
        choose(run)
        run.start()
        end = FOR_EVER if last else max((end for _, end in self.windows), default=0)
        logs: Logs = {}
        while True:
            # A probe's samples come a little late, so one more while follows the end.
            is_past = _core.cycles_of(copy) * PICOSECONDS // self.hertz["cpu"] >= end
            has_more = run.run_a_while()
            self._keep(run.take_logs(), logs, last)
            if not has_more and _core.cycles_of(copy) != _core.cycles_of(self.simulation.native):
                self.warn("traces show a second run, which went another way; seed your models")
            if not has_more or is_past or any(log.is_full for log in logs.values()):
                return logs

    def _keep(self, taken: dict[tuple[str, str], bytes], logs: Logs, last: int | None) -> None:
        try:
            for key, packed in taken.items():
                if key not in logs:
                    file = self.files.enter_context(TemporaryFile())  # noqa: SIM115
                    logs[key] = Log(LAYOUTS[key[0]], file, last)
                logs[key].add(packed)
        except OSError as error:
            raise CannotWrite(
                f"cannot write a temporary file: {error.strerror}; set TMPDIR"
            ) from None

    def complete_until(self, logs: Logs, path: str) -> int:
        """The time up to which no log has dropped anything."""
        ends = [self._end_of(*key, log) for key, log in logs.items() if log.is_full]
        if ends:
            self.warn(
                f"{path} ends early, at its limit of {MOST_RECORDS:,} records; "
                "choose a shorter part with --region"
            )
        return min(ends, default=FOR_EVER)

    def _end_of(self, kind: str, component: str, log: Log) -> int:
        if kind == "power":
            return self.time_of_sample(log.latest)
        if kind in ("irq", "fiq"):
            return self.with_stalls(log.latest)
        return self.timer(component)(log.latest)

    def time_of_sample(self, index: int) -> int:
        return index * PICOSECONDS // self._sample_hertz
