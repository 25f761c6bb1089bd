"""Tells which lines of which component make a step leak.

The current is a sum over the coefficients, so the same traces are made again with one at a time.
"""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tandem._capture.campaign import Campaign, Reference
from tandem._capture.maker import Maker, Stimuli
from tandem._leak.tally import rows_in_cache
from tandem._leak.welch import Contrast, Moments
from tandem._simulation import Override

_KINDS = {"registers": "register", "fetch": "bus", "address": "bus", "data": "bus"}
# A source alone is free of the others' noise, so a part of the traces will do.
_SHARE_OF_TRACES, _FEWEST_TRACES, _MOST_TRACES = 32, 128, 2048
_TRACES_TO_SEE_IT_VARY = 16
_TELLING_T = 3.5


class Source(NamedTuple):
    component: str
    kind: str
    coefficient: str | None


def sources_of(
    campaign: Campaign, reference: Reference, order: int, steps: NDArray[np.int64]
) -> list[Source]:
    """For each step, the one that differs most between the classes, or else varies most."""
    coefficients = campaign.simulation.description["power"]["coefficients"]
    in_use = [path for path, value in coefficients.items() if value]
    count = int(np.clip(campaign.count // _SHARE_OF_TRACES, _FEWEST_TRACES, _MOST_TRACES))
    traces = campaign.inputs.stimuli(0, min(count, campaign.count))

    candidates: list[Source] = []
    best = np.full(len(steps), -1)
    score = np.zeros((2, len(steps)))  # The difference if it is telling, and the variance.
    for source, kept in _candidates(in_use, campaign.config["components"]):
        if source.coefficient is None and score[0].any() and (best >= 0).all():
            break
        alone = _contrast(
            campaign, [each for each in in_use if each not in kept], traces, reference, order, steps
        )
        if alone is None:
            continue
        own = np.stack(
            [np.where(abs(alone.t) > _TELLING_T, abs(alone.difference), 0), alone.variance]
        )
        is_better = (own[0] > score[0]) | ((own[0] == score[0]) & (own[1] > score[1]))
        best[is_better], score[:, is_better] = len(candidates), own[:, is_better]
        candidates.append(source)

    if (unexplained := best < 0).any():
        best[unexplained] = len(candidates) + campaign.varying_most()[steps[unexplained]]
        candidates += [Source(name, "activity", None) for name in campaign.config["components"]]
    return [candidates[place] for place in best]


def _candidates(
    paths: Collection[str], components: dict[str, Any]
) -> Iterator[tuple[Source, list[str]]]:
    """Each source that switches; then whether each component works or is accessed at all."""
    levels: dict[str, list[str]] = {}
    for path in paths:
        component, _, key = path.rpartition(".power.")
        if key.endswith(".energy"):
            kind = _KINDS.get(key.removesuffix(".energy"), "datapath")
            if components[component]["type"].startswith("memory."):
                kind = "memory"
            yield Source(component, kind, path.removesuffix(".energy")), [path]
        elif key != "static":
            levels.setdefault(component, []).append(path)
    for component, kept in levels.items():
        yield Source(component, "activity", None), kept


def _contrast(
    campaign: Campaign,
    silenced: list[str],
    traces: Stimuli,
    reference: Reference,
    order: int,
    steps: NDArray[np.int64],
) -> Contrast | None:
    """None if what is left does not vary at those steps."""
    zeros = (Override(f"components.{path}", "0", path) for path in silenced)
    maker = Maker(campaign.simulation.varied(*zeros), campaign.plan)
    moments = Moments(np.zeros(len(steps), np.int16), order)
    seen = 0
    for piece in traces.pieces(min(rows_in_cache(reference), _TRACES_TO_SEE_IT_VARY)):
        rows = maker.make(piece, reference.lens, len(reference.units)).padded()
        rows = rows.take(steps, axis=1, mode="clip")
        moments.add(rows.ravel(), np.full(len(rows), len(steps), np.int32))
        seen += len(rows)
        if seen - len(rows) < _TRACES_TO_SEE_IT_VARY <= seen:
            so_far = moments.contrast(1, len(steps))
            if not (so_far.variance.any() or so_far.difference.any()):
                return None
    return moments.contrast(order, len(steps))
