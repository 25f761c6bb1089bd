"""What capturing and assessing share: a chip of their own, its inputs, and first traces."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tandem._capture.inputs import Inputs
from tandem._capture.maker import PILOTS, Lens, Maker, Plan, Signal, Stimuli
from tandem._capture.request import Request
from tandem._capture.scale import HEADROOM, scaled
from tandem._simulation import Option, Override, Simulation, energy_on
from tandem._sweep.crew import Crew, Staffing
from tandem._sweep.parcel import parcel_of

_MOST_INPUT_BYTES_AT_ONCE = 1 << 22


class Reference(NamedTuple):
    """What the first traces have shown of one signal."""

    lens: Lens
    stimuli: Stimuli  # These three are of the one trace that the others are held against.
    units: NDArray[np.int16]
    signature: NDArray[np.uint64]
    effort: int  # Of the costliest, in samples or what takes as long.


class Campaign:
    def __init__(self, base: Simulation, request: Request, *, by_longest: bool = False) -> None:
        """The reference is trace 0, or else the longest of the first traces."""
        self._by_longest = by_longest
        self.request, self.count = request, int(request.traces)
        self.inputs = Inputs(request)
        self.region = request.region
        if request.region is None and request.trigger is None:
            self.region = next(iter(base.description["config"]["regions"]), None)
        simulation = base.varied(
            energy_on("energy"),
            Override("profile", "false", "profile"),
            Override("regions", "[]", "regions"),
            *self.inputs.constants,
            regions=[] if self.region is None else [request.option("region", self.region)],
        )
        self.config: dict[str, Any] = simulation.description["config"]
        self.parcel = parcel_of(simulation)
        outputs = dict.fromkeys([*self.config["outputs"], *self.config["expect"]])
        self.plan = Plan(
            trigger=None if request.trigger is None else request.option("trigger", request.trigger),
            start=request.option("start", "main" if request.start is None else request.start),
            calls=request.option("calls", str(request.calls or 0)),
            written=tuple(self.inputs.written),
            read=tuple(Option(name, "outputs") for name in outputs),
            drawn=tuple(self.inputs.drawn),
        )
        self.maker = Maker(simulation, self.plan)
        self.inputs.bind(simulation)
        self.pilots = self.inputs.stimuli(0, min(self.count, PILOTS))
        signal = Signal.PIN if request.signal == "pin_a" else Signal.CHIP
        start = time.perf_counter()
        self.reference = self.survey(Lens(signal, request.random_phase))
        self._seconds = (time.perf_counter() - start) / (len(self.pilots.indices) + 1) * self.count

    @property
    def simulation(self) -> Simulation:
        return self.maker.simulation

    def survey(self, lens: Lens) -> Reference:
        figures = []
        for each in self.pilots.pieces(1):
            made = self.maker.make(each, lens)
            figures.append((made.peaks[0], made.signatures[0, 1], len(made.units)))
        peaks, cycles, lengths = np.array(figures).T
        lens = scaled(lens, float(peaks.max()), self.simulation.description)
        stimuli = self.pilots.rows(int(cycles.argmax()) if self._by_longest else 0, 1)
        made = self.maker.make(stimuli, lens)
        if made.signatures[0, 0] == 0:
            raise self.maker.failure(int(stimuli.indices[0]))
        effort = max(int(lengths.max()), self.maker.cycles_run() // 2)
        return Reference(lens, stimuli, made.units, made.signatures[0], effort)

    def chunks(self, rows: int, first: int = 0) -> Iterator[tuple[int, int]]:
        """The first trace and the size of each, from the chunk that holds `first` on.

        They do not depend on the workers, so sums over them do not either.
        """
        size = max(4, min(rows, _MOST_INPUT_BYTES_AT_ONCE // (self.inputs.size or 1)) // 4 * 4)
        for start in range(first // size * size, self.count, size):
            yield start, min(size, self.count - start)

    @contextmanager
    def crew(self, staffing: Staffing) -> Iterator[Crew[Maker]]:
        with staffing.hire(self._seconds) as hired:
            yield Crew(hired, self.maker, self.parcel, self.plan)

    @cached_property
    def detailed(self) -> Maker:
        return Maker(self.simulation.varied(), self.plan, detail=True)

    def varying_most(self) -> NDArray[np.uint32]:
        """For each step of the reference, the component that varies, or else draws, most."""
        steps = Lens(Signal.STEPS)
        shares = self.detailed.detail(self.reference.stimuli, steps).shares
        leader, lead = np.zeros(len(shares[0]), np.uint32), np.zeros_like(shares[0])

        def challenge(figures: Iterator[NDArray[np.float32]]) -> None:
            for place, figure in enumerate(figures):
                leader[figure > lead] = place
                np.maximum(lead, figure, out=lead)

        challenge(iter(shares))
        lead[:] = 0
        for stimuli in self.pilots.rows(1, 7).pieces(1):
            if (self.maker.make(stimuli, steps).signatures[0] == self.reference.signature).all():
                pairs = zip(shares, self.detailed.detail(stimuli, steps).shares, strict=True)
                challenge(abs(one - other) for one, other in pairs if len(one) == len(other))
        return leader


def common_warnings(campaign: Campaign, clipped: int, exit_code: int) -> Iterator[str]:
    if clipped:
        yield f"{clipped:,} traces are clipped; {against_clipping(campaign)}"
    request, spans = campaign.request, campaign.reference.signature[0]
    if spans < (request.calls or 0):
        yield f"{request.name('calls')} is {request.calls}, but a run ends after {spans}"
    if exit_code:
        yield f"the firmware exited with code {exit_code} after the span"


def against_clipping(campaign: Campaign) -> str:
    if campaign.reference.lens.top_a == campaign.simulation.description["power"]["full_scale_a"]:
        return "raise probe.full_scale"
    return (
        f"the range is {HEADROOM} times the peak of the first {PILOTS}, "
        "unless you give probe.bits and probe.full_scale"
    )
