"""tandem.fit_power"""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING

from tandem._error import Error
from tandem._platform import Platform
from tandem._units import with_unit
from tandem._values import texts

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@dataclass(frozen=True, eq=False)
class Measurement:
    """The current that a real chip drew, and the run that it drew it in.

    Attributes:
        platform: The model of that chip, with its clock, voltage and firmware.
        current_a: The mean as one number, or a trace that is aligned with the model's ``chip_a``.
        inputs: As for :meth:`Platform.run`.
        region: The function whose calls were measured, if not the whole run.
    """

    platform: Platform
    current_a: "ArrayLike"
    _: KW_ONLY
    inputs: Mapping[str, object] | None = None
    region: str | None = None


@dataclass(frozen=True)
class PowerFit:
    """Coefficients by path, in joules, or in watts for static power.

    Attributes:
        values: Those that fit best.
        standard_errors: How far noise may have moved each. NaN with no more numbers than unknowns.
        residual_a: The root mean square of what the model then leaves unexplained.
    """

    values: dict[str, float]
    standard_errors: dict[str, float]
    residual_a: float

    @property
    def set(self) -> dict[str, str]:
        """The values with their units, for ``set=`` or a config."""
        for path, value in self.values.items():
            if value < 0:
                raise Error(f"{path} is negative, which no config takes; fit with nonnegative=True")
        return {path: as_setting(path, value) for path, value in self.values.items()}


def as_setting(path: str, value: float) -> str:
    return with_unit(value, "W" if path.endswith(".static") else "J", 6)


def fit_power(
    measurements: Measurement | Iterable[Measurement],
    coefficients: str | Iterable[str],
    *,
    nonnegative: bool = True,
) -> PowerFit:
    """Fits power coefficients by least squares. Each sample, and each mean, counts once.

    Args:
        measurements: Each is simulated once for each coefficient, and once more.
        coefficients: Paths, such as ``"cpu.power.clock"``. The others keep their platform's values.
        nonnegative: False allows negative values, which show where the model is wrong.

    Raises:
        Error: Also if the measurements cannot tell the coefficients apart.
    """
    # Not at the top, where `import tandem` would pay for NumPy.
    from tandem._fit.least_squares import Problem
    from tandem._fit.response import Response, require_distinct, require_known

    given = list(measurements) if isinstance(measurements, Iterable) else [measurements]
    if not given or not all(isinstance(each, Measurement) for each in given):
        raise Error("measurements: give a list of tandem.Measurement(platform, current_a)")
    named = texts(coefficients, "coefficients")
    paths = list(dict.fromkeys(path.removeprefix("components.") for path in named))
    responses = [Response(each, f"measurements[{index}]") for index, each in enumerate(given)]
    require_known(paths, responses)

    problem = Problem(len(paths))
    for response in responses:
        problem.add(*response.to(paths))
    require_distinct(paths, problem)
    solution = problem.solve(nonnegative=nonnegative)
    return PowerFit(
        dict(zip(paths, solution.tolist(), strict=True)),
        dict(zip(paths, problem.standard_errors(solution).tolist(), strict=True)),
        problem.residual(solution),
    )
