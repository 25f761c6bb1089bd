"""Shamir, "Protecting Smart Cards from Passive Power Analysis with Detached Power Supplies",
section 3. The load is an ARM7TDMI at 5 MHz that signs alone, on smartcard without its units.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from tandem._platform import Platform
from tandem._studies._figure import Figure
from tandem._studies._measure import run_each

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

WINDOW = 100
CARD = {"ecc": None, "dsp": None, "inputs.m1": 163, "inputs.dsp_modn": 0}
DIRECT = {"supply.type": "supply.direct"}
WITH_RESET = {"supply.reset_voltage": "4.5 V"}


def figures() -> Iterator[Figure]:
    (result,) = run_each(Platform("smartcard", set=CARD), [{}])
    milliamperes = 1000 * result.energy_j / result.time_s / 5
    note = "By cpu.power.clock, which is chosen to give about this."
    yield Figure("chip current", "mA", 5, milliamperes, "calibrated", 0.1, note)
    lowest = result.components.supply.min_vdd_v
    note = "The paper says 5 ± 0.3 V. Ours follows from the calibrated current."
    yield Figure("lowest core voltage", "V", 5, lowest, "calibrated", 0.06, note)
    yield Figure("drop at 5 mA in 100 cycles", "V", 1, drop_at_5_ma(), "derived", 0.001)

    note = (
        "How many independent numbers a window of 100 cycles gives away at the pin: the rank of "
        "the differences between two signatures with different nonces."
    )
    direct, detached, reset = (numbers_in_a_window(each) for each in (DIRECT, {}, WITH_RESET))
    yield Figure("leak: direct supply", "numbers", None, direct, "derived", 0, note, WINDOW - 1)
    yield Figure("leak: detached supply", "numbers", 1, detached, "derived", 0, note)
    yield Figure("leak: with the discharge step", "numbers", 0, reset, "derived", 0, note)


def drop_at_5_ma() -> float:
    """With every coefficient at zero but the core's static power."""
    chip = Platform("smartcard", set=CARD)
    steady = dict.fromkeys(chip.power_coefficients, "0") | {"cpu.power.static": "25 mW"}
    (result,) = run_each(Platform("smartcard", set=CARD | steady), [{}])
    return float(6 - result.components.supply.min_vdd_v)


def numbers_in_a_window(supply: dict[str, str]) -> int:
    import numpy as np

    chip = Platform("smartcard", set=CARD | supply, energy=True)

    def windows(nonce: int) -> "NDArray[np.float64]":
        pin = chip.power({"k": nonce}).pin_a
        return pin[: 5000 * WINDOW].astype(np.float64).reshape(-1, WINDOW)

    first, second = windows(3**100), windows(5**69)
    # What the rounding of the samples cannot explain.
    floor = 1e-6 * first.max() * np.sqrt(len(first))
    return int(np.linalg.matrix_rank(first - second, tol=floor))
