"""From a campaign to a verdict and its sites."""

import time
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tandem import _core
from tandem._capture.campaign import Campaign, Reference, against_clipping, common_warnings
from tandem._capture.maker import Lens, Maker, Signal
from tandem._capture.request import MOST_TRACES, Request
from tandem._error import Error
from tandem._leak import timing, welch
from tandem._leak.leakage import Curves, Position
from tandem._leak.sources import sources_of
from tandem._leak.tally import Tally, tally_all
from tandem._simulation import Simulation
from tandem._sweep.crew import Crew, Staffing
from tandem._sweep.progress import progress_bar

FORMAT = 1


class _Test(NamedTuple):
    """Of the samples of one signal that line up."""

    t: NDArray[np.float64]
    leaking: NDArray[np.bool_]
    threshold: float


def assess(
    base: Simulation, request: Request, order: int, staffing: Staffing
) -> tuple[dict[str, Any], Curves]:
    """The fields of the JSON, and what a page needs besides."""
    start = time.perf_counter()
    if not request.secret:
        raise request.refusal("secret", "name the variable that must not leak")
    if order not in (1, 2) or isinstance(order, bool):
        raise request.refusal("order", f"{order!r} will not do; give 1 or 2")
    request.check_count("traces", welch.FEWEST_TRACES, MOST_TRACES)
    campaign = Campaign(base, request, by_longest=True)
    with campaign.crew(staffing) as crew:
        fields, curves = _Assessment(campaign, int(order), crew).conclude()
    return fields | {"host": {"seconds": time.perf_counter() - start}}, curves


class _Assessment:
    def __init__(self, campaign: Campaign, order: int, crew: Crew[Maker]) -> None:
        self._campaign, self._order, self._crew = campaign, order, crew
        self._tally = self._tally_of(campaign.reference)
        self._partings = timing.partings(campaign, self._tally.witnesses.values())
        # A phase only delays the span, so without one no sample after a parting is compared.
        without_phase = campaign.reference.lens._replace(draws_phase=False)
        self._detail = campaign.detailed.detail(campaign.reference.stimuli, without_phase)
        self._test = self._test_of(
            self._tally, [self._sample_at(each.step) for each in self._partings]
        )

    def conclude(self) -> tuple[dict[str, Any], Curves]:
        campaign, (t, leaking, threshold) = self._campaign, self._test
        if self._tally.clipped == campaign.count and not (self._partings or leaking.any()):
            raise Error(
                f"every trace is clipped, so a pass means nothing; {against_clipping(campaign)}"
            )
        max_t = float(abs(t).max(initial=0))
        strongest = float(abs(t[leaking]).max()) if leaking.any() else max_t
        fields = {
            "format": FORMAT,
            "leaks": bool(self._partings or leaking.any()),
            "max_t": max_t,
            "threshold": threshold,
            "traces": campaign.count,
            "traces_needed": self._needed(strongest, threshold) if max_t > threshold else None,
            "order": self._order,
            "signal": campaign.request.signal,
            "samples": len(t),
            "sample_rate_hz": campaign.simulation.sample_rate,
            "region": campaign.region,
            "trigger": campaign.request.trigger,
            "secret": campaign.request.secret,
            "random": campaign.request.random,
            "warnings": list(self._warnings(max_t)),
            "sites": [*self._timing_sites(), *self._power_sites()],
            "config": campaign.config,
            "firmware_sha256": dict(campaign.simulation.firmware_hashes),
            "version": _core.version,
        }
        pc = np.zeros(len(t), np.uint32)
        known = self._detail.by_sample(self._detail.pc)[: len(t)]
        pc[: len(known)] = known
        places = {each: self._place(each) for each in np.unique(pc[pc != 0]).tolist()}
        positions = {
            each: Position(*map(place.get, Position._fields)) for each, place in places.items()
        }
        return fields, Curves(t, leaking, pc, positions)

    def _tally_of(self, reference: Reference) -> Tally:
        with progress_bar(self._campaign.count, "traces") as show:
            return tally_all(self._campaign, self._crew, reference, self._order, show)

    def _test_of(self, tally: Tally, partings: list[int]) -> _Test:
        samples = min([tally.moments.covered(), *partings])
        threshold = welch.threshold_for(samples)
        t = tally.moments.contrast(self._order, samples).t
        return _Test(t, tally.moments.leaking(self._order, samples, threshold), threshold)

    def _sample_at(self, step: int) -> int:
        """The first that holds that step or a later one."""
        steps = self._detail.steps
        return int(np.count_nonzero((steps >= 0) & (steps < step)))

    def _needed(self, t: float, threshold: float) -> int:
        return welch.traces_needed(t, self._campaign.count, threshold)

    def _place(self, pc: int) -> dict[str, Any]:
        return _core.describe_position(self._campaign.simulation.native, pc)

    def _timing_sites(self) -> Iterator[dict[str, Any]]:
        for step, pc, source, component in self._partings:
            what = {"kind": "timing", "component": component, "source": source, "coefficient": None}
            yield (
                what
                | self._place(pc)
                | {"t": None, "sample": self._sample_at(step), "traces_needed": None}
            )

    def _power_sites(self) -> Iterator[dict[str, Any]]:
        if not self._test.leaking.any():
            return
        reference, steps, t, threshold = self._leaking_steps()
        sources = sources_of(self._campaign, reference, self._order, steps)
        samples = np.searchsorted(self._detail.steps[self._detail.steps >= 0], steps)
        seen = set()
        for at in np.argsort(-abs(t), kind="stable").tolist():
            pc, source = int(self._detail.pc[steps[at]]), sources[at]
            if (pc, source) not in seen:
                seen.add((pc, source))
                yield {
                    "kind": "power",
                    "component": source.component,
                    "source": source.kind,
                    "coefficient": source.coefficient,
                    **self._place(pc),
                    "t": abs(float(t[at])),
                    "sample": int(samples[at]),
                    "traces_needed": self._needed(abs(float(t[at])), threshold),
                }

    @cached_property
    def _own_current(self) -> Reference:
        """Of the chip's steps, with no supply or probe after them."""
        campaign = self._campaign
        if campaign.maker.is_ideal(campaign.reference.lens):
            return campaign.reference
        return campaign.survey(Lens(Signal.STEPS))

    def _leaking_steps(self) -> tuple[Reference, NDArray[np.int64], NDArray[np.float64], float]:
        """On the chip's own current, with their t and its threshold."""
        campaign = self._campaign
        reference, test = self._own_current, self._test
        if reference is not campaign.reference:
            test = self._test_of(self._tally_of(reference), [each.step for each in self._partings])
        if test.leaking.any():
            return reference, np.flatnonzero(test.leaking), test.t[test.leaking], test.threshold
        # A filter has brought together what no step holds alone, such as two shares.
        samples = np.flatnonzero(self._test.leaking)
        steps = np.maximum.accumulate(self._detail.steps).take(samples, mode="clip").clip(0)
        return reference, steps.astype(np.int64), self._test.t[samples], self._test.threshold

    def _warnings(self, max_t: float) -> Iterator[str]:
        tally, (t, leaking, threshold) = self._tally, self._test
        if self._partings:
            yield (
                f"the runs part, so power is compared only in the first {len(t):,} samples; "
                "mend the timing, and assess again"
            )
        dummies = [
            f"{name}.dummy_percent"
            for name, component in self._campaign.config["components"].items()
            if 0 < component.get("dummy_percent", 0) < 100  # At 100, no delay is random.
        ]
        if dummies:
            yield (
                "dummy cycles put the traces out of step, so a leak may be hidden, or blamed on "
                f"the wrong line; test the code itself with {' and '.join(dummies)} set to 0"
            )
        elif len(tally.fixed_ways) > 1:
            yield (
                "traces with the same secret take different paths or times. Their samples are "
                "compared as they lie, so a leak may be blurred, or blamed on the wrong line"
            )
        reference = self._campaign.reference
        tested = int(reference.signature[1]) * len(t) // len(reference.units)
        if tested < tally.most_cycles and not self._partings:
            yield (
                f"too few traces last longer than {tested:,} cycles, so the rest of up to "
                f"{tally.most_cycles:,} is not tested"
            )
        if not leaking.any() and not self._partings:
            if max_t > threshold:
                yield (
                    f"t reaches {max_t:.1f} over all the traces, but not {threshold:.2f} in both "
                    f"halves; try {2 * self._needed(max_t, threshold):,} traces"
                )
            if self._order == 2 and tally.moments.leaking(1, len(t), threshold).any():
                yield "these traces leak at first order"
            elif not self._secret_matters():
                yield (
                    "the secret has no effect on the span. If it should have, the compiler may "
                    "have folded it in (make it volatile), or the firmware may overwrite it later, "
                    f"or have copied it earlier, than {self._campaign.plan.start.text} "
                    f"(see {self._campaign.request.name('start')})"
                )
        yield from common_warnings(self._campaign, tally.clipped, tally.exit_code)

    def _secret_matters(self) -> bool:
        campaign = self._campaign
        make, lens = campaign.maker.make, self._own_current.lens
        traces, twins = campaign.inputs.with_twins(0, len(campaign.pilots.indices))
        return any(
            not np.array_equal(make(one, lens).units, make(other, lens).units)
            for one, other in zip(traces.pieces(1), twins.pieces(1), strict=True)
        )
