"""Chooses the amperes of one unit of a sample."""

import math
from typing import Any

from tandem._capture.maker import LARGEST_UNIT, Lens, Signal

HEADROOM = 2  # Over the peak of the first traces.
_REFERENCE_VOLTS = 5


def scaled(lens: Lens, peak_a: float, description: dict[str, Any]) -> Lens:
    """Where it can, the unit divides the steps that the signal takes.

    Rounding then adds the same to each sample. Otherwise it would bend the signal, and make a
    little of a masked value's second-order leak show at first order.
    """
    power = description["power"]
    full_scale = None if lens.signal == Signal.STEPS else power["full_scale_a"]
    if full_scale and power["levels"] and power["levels"] <= LARGEST_UNIT + 1:
        return lens._replace(scale_a=full_scale / (power["levels"] - 1), top_a=full_scale)
    least = HEADROOM * (peak_a or 1) / LARGEST_UNIT
    step = _least_step_a(description)
    if lens.signal != Signal.STEPS:
        step *= min(1, power["sample_rate_hz"] / description["cores"]["cpu"]["clock_hz"])
    unit = step / (step // least) if step >= least else least
    return lens._replace(scale_a=unit, top_a=min(full_scale or math.inf, LARGEST_UNIT * unit))


def _least_step_a(description: dict[str, Any]) -> float:
    """What the currents of all sources are multiples of, on the main core's clock."""
    power = description["power"]
    femtojoules = math.gcd(
        *(
            round(1e15 * each)
            for path, each in power["coefficients"].items()
            if path.endswith(".energy")
        )
    )
    watts = 1e-15 * femtojoules * description["cores"]["cpu"]["clock_hz"]
    return float(watts * power["nominal_v"] / _REFERENCE_VOLTS**2)
