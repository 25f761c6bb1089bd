"""tandem.fit_power"""

from itertools import product

import numpy as np
import pytest

import tandem
from support import bare_chip
from tandem import Measurement, fit_power
from tandem._fit.least_squares import Problem

PLANTED = {"cpu.power.clock": 2e-9, "cpu.power.registers.energy": 11e-12, "ram.power.access": 7e-10}
SETTINGS = {path: f"{value} J" for path, value in PLANTED.items()}


@pytest.fixture(scope="module")
def image(build):
    return build("power_load.c")


def test_noisy_traces_give_the_planted_coefficients(image):
    real, model = bare_chip(image, **SETTINGS), bare_chip(image, **{"probe.noise": "1 mA"})
    draw, measurements = np.random.default_rng(1), []
    for inputs, region in (({"rounds": 900, "key": 0xDEADBEEF}, "mix"), ({"stores": 2000}, None)):
        clean = real.power(inputs, region=region).chip_a
        noisy = clean + draw.normal(0, 2e-4, len(clean))
        measurements.append(Measurement(model, noisy, inputs=inputs, region=region))
    fit = fit_power(measurements, PLANTED)
    assert fit.residual_a == pytest.approx(2e-4, rel=0.02)
    for path, value in PLANTED.items():
        assert abs(fit.values[path] - value) < 4 * fit.standard_errors[path] < 0.04 * value
    joules = bare_chip(image, **fit.set, energy=True).run().energy_j
    assert joules == pytest.approx(real.power().result.energy_j, rel=0.002)


def test_mean_currents_at_two_clocks_give_static_power_too(image):
    measurements = []
    for clock, inputs in product(
        ["2 MHz", "10 MHz"], [{"key": 0}, {"stores": 900}, {"rounds": 900}]
    ):
        real = bare_chip(image, **SETTINGS, **{"cpu.power.static": "3 mW"}, clock=clock)
        mean = real.power(inputs).chip_a.mean(dtype=float)
        measurements.append(Measurement(bare_chip(image, clock=clock), mean, inputs=inputs))
    fit = fit_power(measurements, [*PLANTED, "cpu.power.static"])
    assert fit.values == pytest.approx({**PLANTED, "cpu.power.static": 3e-3}, rel=1e-3, abs=0)
    assert fit.residual_a < 1e-8


def test_a_negative_value_is_held_at_zero_or_shown(image):
    measured = Measurement(bare_chip(image), 1e-6)
    assert fit_power(measured, "ram.power.access").set == {"ram.power.access": "0 J"}
    free = fit_power(measured, "ram.power.access", nonnegative=False)
    assert free.values["ram.power.access"] < 0
    with pytest.raises(tandem.Error, match="negative"):
        _ = free.set


@pytest.mark.parametrize(
    ("current", "paths", "message"),
    [
        (
            None,
            ["ram.power.access", "cpu.power.static", "ram.power.static"],
            "tell cpu.power.static and ram.power.static apart",
        ),
        (None, ["cpu.power.clock", "timer.power.access"], "timer.power.access adds no current"),
        (None, ["cpu.power.clok"], 'did you mean "cpu.power.clock"'),
        (None, [], "name some"),
        (5e-3, list(PLANTED), "3 coefficients need at least"),
        ([5e-3] * 7, list(PLANTED), r"measurements\[0\]: the trace has 7 samples.*10.00 MHz"),
        ([np.nan], list(PLANTED), "NaN"),
        ("5 mA", list(PLANTED), "in amperes"),
    ],
)
def test_refusals(image, current, paths, message):
    chip = bare_chip(image)
    with pytest.raises(tandem.Error, match=message):
        fit_power([Measurement(chip, chip.power().chip_a if current is None else current)], paths)


@pytest.mark.parametrize("seed", range(40))
def test_the_solver_finds_the_best_of_all_nonnegative_subsets(seed):
    draw = np.random.default_rng(seed)
    matrix, target = draw.normal(size=(9, 5)) + 2 * draw.normal(size=(9, 1)), draw.normal(size=9)
    least = np.linalg.norm(target)
    for free in map(list, product([False, True], repeat=5)):
        values = np.linalg.lstsq(matrix[:, free], target, rcond=None)[0]
        if (values >= 0).all():
            least = min(least, np.linalg.norm(matrix[:, free] @ values - target))
    problem = Problem(5)
    for rows in (slice(4), slice(4, None)):
        problem.add(list(matrix[rows].T), target[rows])
    solution = problem.solve(nonnegative=True)
    assert solution.min() >= 0
    assert np.linalg.norm(matrix @ solution - target) == pytest.approx(least)
