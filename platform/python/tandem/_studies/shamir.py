"""Shamir, "Protecting Smart Cards from Passive Power Analysis with Detached Power Supplies",
section 3. The load is an ARM7TDMI at 5 MHz that signs alone, on smartcard without its units.
The attacks are on the config aes at the same clock.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from tandem import Platform, Recovery, attack
from tandem._attack.extra import INSTALL, MissingExtra
from tandem._studies._figure import Figure
from tandem._studies._measure import run_each

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

WINDOW = 100
CARD = {"ecc": None, "dsp": None, "inputs.m1": 163, "inputs.dsp_modn": 0}
DIRECT = {"supply.type": "supply.direct"}
WITH_RESET = {"supply.reset_voltage": "4.5 V"}

DETACHED = {"supply.type": "supply.detached"}
KEY = bytes.fromhex("2b7e151628aed2a6abf7158809cf4f3c")
FIRST_SUB_BYTES = slice(300, 700)  # With 100 cycles to spare on each side.
# A recharge begins with a window, or 10 cycles on after a discharge, and then only decays.
RECHARGES = slice(300, 700 + WINDOW, 10)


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
    try:
        attacks = list(attack_figures())
    except MissingExtra:
        attacks = []
        note += f" The rows that count an attack's traces are left out; they need {INSTALL}."
    direct, detached, reset = (numbers_in_a_window(each) for each in (DIRECT, {}, WITH_RESET))
    yield Figure("leak: direct supply", "numbers", None, direct, "derived", 0, note, WINDOW - 1)
    yield Figure("leak: detached supply", "numbers", 1, detached, "derived", 0, note)
    yield Figure("leak: with the discharge step", "numbers", 0, reset, "derived", 0, note)
    yield from attacks


def attack_figures() -> Iterator[Figure]:
    note = (
        "The traces from which on correlation analysis of the first round ranks the key first, or "
        "0 if it never does. The probe has no noise and the capacitors' phase is fixed, which "
        "favours the attack. The detached supply must take over 10 times as many."
    )
    direct = recover(DIRECT, 80, FIRST_SUB_BYTES).traces_needed or 0
    yield Figure("attack: direct supply", "traces", None, direct, "firmware", None, note, 0)
    detached = recover(DETACHED, 4000, RECHARGES).traces_needed or 0
    yield Figure(
        "attack: detached supply", "traces", None, detached, "firmware", None, note, 10 * direct
    )

    note = "The traces that it withstood: all that were tried, unless the key came first."
    reset = recover(DETACHED | WITH_RESET, 10_000, RECHARGES)
    withstood = reset.traces_needed - 1 if reset.traces_needed else reset.traces
    name = "attack: with the discharge step"
    yield Figure(name, "traces", None, withstood, "firmware", None, note, reset.traces - 1)


def recover(supply: dict[str, str], traces: int, samples: slice) -> Recovery:
    chip = Platform("aes", set={"clock": "5 MHz"} | supply)
    made = chip.capture(traces, random="plaintext", inputs={"key": KEY}, signal="pin_a", jobs=1)
    return attack(made, key=KEY, samples=samples)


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
