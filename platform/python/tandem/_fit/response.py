"""How a measured run's current depends on each coefficient, and whether that allows a fit."""

import difflib
from collections.abc import Sequence

import numpy as np

from tandem._error import Error
from tandem._fit.api import Measurement, as_setting
from tandem._fit.least_squares import Numbers, Problem
from tandem._platform import Platform
from tandem._power.recording import Run
from tandem._simulation import Option, Override, Simulation, energy_on
from tandem._units import with_unit
from tandem._values import inputs_to_json

# Any would do, as the model is linear. These stand well clear of the rounding of a sample.
_TRIAL_VALUES = {"static": 1e-2, "energy": 50e-12}
_TRIAL_JOULES = 10e-9
# The probe's others are not linear, or would add noise of their own.
_LINEAR_PROBE = ("sample_rate", "bandwidth")


class Response:
    def __init__(self, measurement: Measurement, source: str) -> None:
        self._source = source
        platform, region = measurement.platform, measurement.region
        if not isinstance(platform, Platform):
            raise Error(f"{source}: a {type(platform).__name__} will not do; give a Platform first")
        if not isinstance(region, str | None):
            raise Error(f"{source}: a {type(region).__name__} names no region; give one name")
        if platform._callbacks:
            raise Error(f"{source}: its callbacks would not be called; give a Platform without any")
        self._measured = _amperes(measurement.current_a, source)
        self._inputs = inputs_to_json(measurement.inputs)
        self._regions = [] if region is None else [Option(region, f"{source}: region")]
        self._original = platform._simulation
        config, supply = self._original.description["config"], self._original.supply
        probe = config.get("probe", {})
        self._ideal = [
            energy_on(source),
            *(
                Override(f"probe.{key}", "null", source)
                for key in probe
                if key not in _LINEAR_PROBE
            ),
        ]
        if "brown_out" in config["components"][supply]:
            self._ideal.append(Override(f"{supply}.brown_out", "0 V", source))
        self.known: list[str] = list(self._model({}).description["power"]["coefficients"])

    def to(self, paths: Sequence[str]) -> tuple[list[Numbers], Numbers]:
        """The current for one unit of each coefficient, and the current that they must explain."""
        zeros = {path: 0.0 for path in paths if path in self.known}
        rest = self._current(zeros)

        def column(path: str) -> Numbers:
            if path not in zeros:
                return np.zeros_like(rest)
            trial = _TRIAL_VALUES.get(path.rpartition(".")[2], _TRIAL_JOULES)
            return (self._current(zeros | {path: trial}) - rest) / trial

        return [column(path) for path in paths], self._measured - rest

    def _model(self, values: dict[str, float]) -> Simulation:
        settings = (Override(path, as_setting(path, each), path) for path, each in values.items())
        return self._original.varied(*self._ideal, *settings, regions=self._regions)

    def _current(self, values: dict[str, float]) -> Numbers:
        model = self._model(values)
        trace = Run(model, self._inputs, self._regions).in_memory() if self._measured.ndim else None
        result = model.run(self._inputs) if trace is None else trace.result
        if result["stop"] == "fault":
            raise Error(f"{self._source}: the firmware faults: {result['fault']['message']}")
        span = result["regions"][self._regions[0].text] if self._regions else result
        if not span["time_s"]:
            raise Error(f"{self._source}: the region is never entered; check it and the inputs")
        if trace is None:
            volts = model.description["power"]["nominal_v"]
            return np.array([span["energy_j"] / span["time_s"] / volts])
        if len(trace) != len(self._measured):
            raise Error(
                f"{self._source}: the trace has {len(self._measured):,} samples, and the model's "
                f"has {len(trace):,} at {with_unit(trace.sample_rate_hz, 'Hz')}; cut it to the "
                f"{'region' if self._regions else 'run'}, or set probe.sample_rate to its rate"
            )
        return trace.chip_a.astype(np.float64)


def _amperes(given: object, source: str) -> Numbers:
    try:
        amperes = np.asarray(given)
    except (TypeError, ValueError):
        amperes = np.asarray(None)
    if amperes.dtype.kind not in "fiu" or amperes.ndim > 1:
        raise Error(f"{source}: give the current in amperes, as one number or one row of them")
    if not np.isfinite(amperes).all():
        raise Error(f"{source}: the current holds a NaN or an infinity; give finite numbers")
    if amperes.size and amperes.mean() < 0:
        raise Error(f"{source}: the mean current is negative; give what the chip draws as positive")
    return amperes


def require_known(paths: Sequence[str], responses: Sequence[Response]) -> None:
    known = list(dict.fromkeys(path for response in responses for path in response.known))
    if not paths:
        raise Error('coefficients: there are none; name some, such as "cpu.power.clock"')
    for path in paths:
        if path not in known:
            near = difflib.get_close_matches(path, known, 1)
            hint = f'did you mean "{near[0]}"?' if near else "`tandem describe TYPE` lists them"
            raise Error(f'coefficients: no platform has a coefficient "{path}"; {hint}')


def require_distinct(paths: Sequence[str], problem: Problem) -> None:
    if problem.rows < len(paths):
        raise Error(
            f"{len(paths)} coefficients need at least as many measured numbers, not "
            f"{problem.rows}; fit fewer, or measure more runs"
        )
    for path, length in zip(paths, problem.lengths, strict=True):
        if not length:
            raise Error(
                f"{path} adds no current in any measurement; leave it out, "
                "or measure a run that uses it"
            )
    if alike := [paths[index] for index in problem.dependent()]:
        static = any(path.endswith(".static") for path in alike)
        raise Error(
            f"the measurements cannot tell {', '.join(alike[:-1])} and {alike[-1]} apart; "
            "leave one out, or measure a run in which their shares differ"
            + (", such as one at another clock" if static else "")
        )
