"""Makes the traces that it is told to, in this process."""

import math
from collections.abc import Iterator
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tandem import _core
from tandem._error import FirmwareFailed
from tandem._simulation import Option, Simulation, encoded
from tandem._verdict import failures_in

LARGEST_UNIT = 32_767
PILOTS = 16  # The first traces, which show what to expect of the others.


class Plan(NamedTuple):
    """How a simulation's runs become traces. Its only region, if it has one, is the span."""

    trigger: Option | None
    start: Option
    calls: Option  # A number, or 0 for all.
    written: tuple[Option, ...]
    read: tuple[Option, ...]
    drawn: tuple[Option, ...]  # The variables and fields that are secret or random.

    def maker_for(self, simulation: Simulation) -> "Maker":
        return Maker(simulation, self)


class Signal(IntEnum):
    STEPS = 0  # The chip's own current, without stalls or a probe.
    CHIP = 1
    PIN = 2


class Lens(NamedTuple):
    signal: Signal
    draws_phase: bool = False
    scale_a: float = 1
    top_a: float = math.inf  # A current that reaches this has been clipped.


class Stimuli(NamedTuple):
    """A row for each trace."""

    indices: NDArray[np.uint64]
    variables: NDArray[np.uint8]
    fields: NDArray[np.uint8]  # Of the message.
    sent: list[bytes]  # Empty without one.

    def rows(self, first: int, count: int) -> "Stimuli":
        part = slice(first, first + count)
        return Stimuli(self.indices[part], self.variables[part], self.fields[part], self.sent[part])

    def pieces(self, count: int) -> Iterator["Stimuli"]:
        return (self.rows(first, count) for first in range(0, len(self.indices), count))


class Made(NamedTuple):
    units: NDArray[np.int16]  # All the traces, back to back.
    lengths: NDArray[np.int32]
    signatures: NDArray[np.uint64]  # Of each: its spans, its cycles, and a digest of its path.
    outputs: NDArray[np.uint8]
    consoles: list[bytes]  # Empty unless something was sent.
    peaks: NDArray[np.float32]  # In amperes.
    exit_code: int  # The first that was not 0.

    def padded(self) -> NDArray[np.int16]:
        width = int(self.lengths.max())
        if self.lengths.min() == width:
            return self.units.reshape(len(self.lengths), width)
        rows = np.zeros((len(self.lengths), width), np.int16)
        rows[np.arange(width) < self.lengths[:, np.newaxis]] = self.units
        return rows

    def clipped(self, lens: Lens) -> int:
        return int(np.count_nonzero(self.peaks >= np.float32(lens.top_a)))


class Detail(NamedTuple):
    steps: NDArray[np.int32]  # Of each sample, or -1 outside the span.
    pc: NDArray[np.uint32]  # These two are by step.
    shares: list[NDArray[np.float32]]  # In the order of the config's components.

    def by_sample(self, by_step: NDArray[np.uint32], outside: int = 0) -> NDArray[np.uint32]:
        return np.append(by_step, np.uint32(outside))[self.steps]


class Maker:
    def __init__(self, simulation: Simulation, plan: Plan, *, detail: bool = False) -> None:
        """It keeps the simulation for itself, and leaves it where the traces start."""
        self.simulation, self._plan = simulation, plan
        self._views: dict[tuple[Signal, bool], _core.View] = {}
        is_ready = _core.begin_traces(
            simulation.native,
            plan.trigger and encoded(plan.trigger),
            encoded(plan.start),
            int(plan.calls.text),
            [encoded(each) for each in plan.written],
            [encoded(each) for each in plan.read],
            detail,
        )
        if not is_ready:
            reasons = failures_in(simulation.result() | {"unmet": {}, "regions": {}})
            raise FirmwareFailed("; ".join([f'"{plan.start.text}" was never reached', *reasons]))
        self._start_cycle = self._cycle()

    def cycles_run(self) -> int:
        """For the last trace, within its spans or not."""
        return self._cycle() - self._start_cycle

    def _cycle(self) -> int:
        return int(self.simulation.result()["components"]["cpu"]["cycles"])

    def is_ideal(self, lens: Lens) -> bool:
        """Whether its samples are the steps."""
        return self._view(lens).is_transparent()

    def make(self, stimuli: Stimuli, lens: Lens, most: int | None = None) -> Made:
        """With `most`, only so many samples of each trace are kept."""
        indices, variables, _, sent = stimuli
        fields = self._view(lens).make(indices, variables, sent, lens.scale_a, most)
        count = len(fields["lengths"])
        if count < len(stimuli.indices):
            raise self.failure(int(indices[count]))
        for key in ("signatures", "outputs"):
            fields[key] = fields[key].reshape(count, len(fields[key]) // count)
        made = Made(**fields)
        if made.exit_code:
            # The code may be another trace's, so each that has no span is run alone.
            for row in np.flatnonzero(made.signatures[:, 0] == 0).tolist():
                if count == 1:
                    raise self._early_exit(int(indices[0]))
                self.make(stimuli.rows(row, 1), lens, most=0)
        return made

    def detail(self, stimuli: Stimuli, lens: Lens) -> Detail:
        """Of one trace, from a maker that has detail."""
        self.make(stimuli, lens)
        return self.last_detail(lens)

    def last_detail(self, lens: Lens) -> Detail:
        return Detail(*self._view(lens).detail())

    def _view(self, lens: Lens) -> _core.View:
        key = lens.signal, lens.draws_phase
        if key not in self._views:
            self._views[key] = _core.View(self.simulation.native, *key)
        return self._views[key]

    def _early_exit(self, index: int) -> FirmwareFailed:
        message = f"{self.failure(index)}\n  It never entered the span."
        if ways := [f"{each.source} as {each.text}:BITS" for each in self._plan.drawn]:
            message += f" If it refuses a drawn value, draw fewer bits: give {' or '.join(ways)}"
        else:
            message += " Check its inputs"
        return FirmwareFailed(message)

    def failure(self, index: int) -> FirmwareFailed:
        """Why the last trace has failed, or has had no span."""
        result: dict[str, Any] = self.simulation.result() | {"unmet": {}}
        reasons = failures_in(result)
        if not reasons and self._plan.trigger:
            reasons = [f'the pin "{self._plan.trigger.text}" never rose']
        if not reasons:
            reasons = [f'the span was over before "{self._plan.start.text}"; start earlier']
        if result["stop"] == "limit":
            reasons.append(f"if it never ends, give {self._plan.calls.source}")
        if result["stop"] == "paused":
            reasons.append("the firmware waits for serial input")
        return FirmwareFailed(f"trace {index}: {'; '.join(reasons)}")
