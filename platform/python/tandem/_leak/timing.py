"""Finds the instructions at which two runs part that differ only in the secret."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tandem._capture.campaign import Campaign
from tandem._capture.maker import PILOTS, Lens, Maker, Signal, Stimuli
from tandem._error import Error
from tandem._simulation import Override

_STEPS = Lens(Signal.STEPS)
_LONGEST_POLLING_LOOP = 12  # Instructions.
_LONGEST_INSTRUCTION = 64  # Steps. One that takes more has waited.
_MOST_STEPS_IN_DETAIL = 1 << 20
_WAITING = ("polling_cycles", "sleep_cycles", "stall_cycles")


class Parting(NamedTuple):
    step: int  # The first in which they no longer line up.
    pc: int
    source: str  # "branch" or "duration"
    component: str = "cpu"


class _Run(NamedTuple):
    pc: NDArray[np.uint32]  # Of each instruction.
    edges: NDArray[np.int64]  # The step at which each begins, and the end.
    spans: int
    counters: dict[str, dict[str, Any]]  # By component.


def partings(campaign: Campaign, witnesses: Iterable[tuple[Stimuli, Stimuli]]) -> list[Parting]:
    """One for each instruction, the earliest first."""
    found: list[Parting] = []
    for pair in list(witnesses) or _reordered(campaign):
        one, other = (_run(campaign.detailed, stimuli) for stimuli in pair)
        within = list(_compare(one, other))
        if not within:  # The same instructions are cut into other spans.
            within = [Parting(0, int(one.pc[0]), "duration")]
        if one.spans != other.spans and _common(one, other) == min(len(one.pc), len(other.pc)):
            # What decides whether the region is called again lies outside it.
            within[-1] = (_outside(campaign, pair) or within[-1])._replace(step=within[-1].step)
        found += within
    earliest: dict[int, Parting] = {}
    for parting in sorted(found):
        earliest.setdefault(parting.pc, parting)
    return list(earliest.values())


def _reordered(campaign: Campaign) -> Iterator[tuple[Stimuli, Stimuli]]:
    """Among the first traces, twins that run the same instructions in another order.

    Signatures cannot tell those apart.
    """
    count = max(2, min(PILOTS, _MOST_STEPS_IN_DETAIL // campaign.reference.effort))
    traces, twins = campaign.inputs.with_twins(0, count)
    for pair in zip(traces.pieces(1), twins.pieces(1), strict=True):
        one, other = (_run(campaign.detailed, stimuli).pc for stimuli in pair)
        if not np.array_equal(one, other):
            yield pair


def _outside(campaign: Campaign, pair: tuple[Stimuli, Stimuli]) -> Parting | None:
    whole = campaign.simulation.varied(Override("regions", "[]", "regions"))
    maker = Maker(whole, campaign.plan._replace(trigger=None), detail=True)
    try:
        found = list(_compare(*(_run(maker, stimuli) for stimuli in pair)))
    except Error:  # A whole run may be too long, or endless.
        return None
    return found[-1] if found else None


def _run(maker: Maker, stimuli: Stimuli) -> _Run:
    spans = int(maker.make(stimuli, _STEPS).signatures[0, 0])
    pc = maker.last_detail(_STEPS).pc
    starts = np.flatnonzero(np.diff(pc.astype(np.int64), prepend=-1))
    return _Run(
        pc[starts], np.append(starts, len(pc)), spans, maker.simulation.result()["components"]
    )


def _common(one: _Run, other: _Run) -> int:
    """How many instructions they begin with alike."""
    count = min(len(one.pc), len(other.pc))
    return int(np.append(one.pc[:count] != other.pc[:count], True).argmax())


def _compare(one: _Run, other: _Run) -> Iterator[Parting]:
    """Each instruction that takes another time, up to the branch after which the paths differ."""
    common = _common(one, other)
    branches = common < max(len(one.pc), len(other.pc))
    unit = _unit_waited_for(one, other)
    times = [np.diff(run.edges[: common + 1]) for run in (one, other)]
    differing = np.flatnonzero(times[0] != times[1])
    differing = differing[differing < common - branches]
    if one.counters["cpu"]["dummy_cycles"]:
        differing = differing[:1]  # From there on, the dummies fall on other instructions.
    for at in differing[np.unique(one.pc[differing], return_index=True)[1]].tolist():
        shorter, longer = sorted(int(each[at]) for each in times)
        begins, pc = min(int(run.edges[at]) for run in (one, other)), int(one.pc[at])
        if longer > _LONGEST_INSTRUCTION:
            # The samples still line up for as long as both wait.
            yield Parting(begins + shorter - 1, pc, "duration", unit)
        else:
            yield Parting(begins, pc, "duration")
    if branches:
        at = max(common - 1, 0)
        pc = int(max(one.pc, other.pc, key=len)[at])
        is_polling = unit != "cpu" and pc in one.pc[max(at - _LONGEST_POLLING_LOOP, 0) : at]
        step = min(int(run.edges[at]) for run in (one, other))
        yield Parting(step, pc, *(("duration", unit) if is_polling else ("branch", "cpu")))


def _unit_waited_for(one: _Run, other: _Run) -> str:
    """One whose busy time differs as the core's waiting time does, or else the core."""

    def differs(component: str, counter: str) -> bool:
        return one.counters[component].get(counter) != other.counters[component].get(counter)

    if not any(differs("cpu", counter) for counter in _WAITING):
        return "cpu"
    return next((name for name in one.counters if differs(name, "busy_cycles")), "cpu")
