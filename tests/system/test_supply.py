"""The supplies and the probe on a running chip."""

import numpy as np
import pytest

import spice
import tandem
from manual import Page

DETACHED = {"supply.type": "supply.detached"}
SMOOTHED = {"supply.type": "supply.smoothed"}
ONE = {**DETACHED, "supply.capacitors": 1, "supply.recharge_cycles": 40}
RESET = {**DETACHED, "supply.reset_voltage": "4.5 V"}


@pytest.fixture(scope="module")
def firmware(build):
    """Its time does not depend on `key`."""
    return build(r"""
        #include <stdio.h>
        unsigned key = 0x5a5a1234;
        volatile unsigned sink;
        int main(void) {
          putchar('K');
          for (int round = 0; round < 300; ++round) {
            sink = key;
            sink = 0;
          }
        }""")


@pytest.fixture(scope="module")
def trace(firmware):
    def take(settings, **inputs):
        chip = tandem.Platform(
            "arm7tdmi", firmware=firmware, set={"clock": "5 MHz", **settings}, energy=True
        )
        return chip.power(inputs=inputs)

    return take


def windows(samples):
    return samples[: len(samples) // 100 * 100].astype(float).reshape(-1, 100)


def test_five_milliamperes_for_a_window_drop_one_volt(trace, cli, firmware):
    chip = cli("check", "arm7tdmi", "--firmware", firmware, "--set=energy=true", "--json", "-").json
    silent = dict.fromkeys(chip["power"]["coefficients"], 0)
    steady = trace({**DETACHED, **silent, "cpu.power.static": "25 mW"})
    np.testing.assert_allclose(steady.chip_a, 5e-3, rtol=1e-6)
    assert np.abs(windows(steady.vdd_v) - np.linspace(5.995, 5.005, 100)).max() < 1e-4
    assert steady.result["components"]["supply"]["min_vdd_v"] == pytest.approx(5)


@pytest.mark.parametrize("settings", [SMOOTHED, DETACHED, ONE], ids=["smoothed", "two", "one"])
def test_charge_in_equals_charge_out(trace, settings):
    got = trace(settings)
    assert got.pin_a.sum() == pytest.approx(got.chip_a.sum(), rel=0.02)
    volts = 5 if settings is SMOOTHED else 6
    drawn = got.result["components"]["supply"]["drawn_j"]
    assert drawn == pytest.approx(volts * got.pin_a.sum() * spice.CYCLE, rel=1e-4)


CIRCUITS = {
    "smoothed": ({**SMOOTHED, "supply.resistance": "100 ohm"}, spice.smoothed(100)),
    "detached": (DETACHED, spice.detached()),
    "slow": ({**DETACHED, "supply.resistance": "120 ohm"}, spice.detached(120)),
    "reset": (RESET, spice.detached(reset=4.5)),
    "missed-reset": ({**DETACHED, "supply.reset_voltage": "5.6 V"}, spice.detached(reset=5.6)),
    "diode": ({**DETACHED, "supply.diode_drop": "0.7 V"}, spice.detached(silicon=True)),
    "overlap": (
        {**DETACHED, "supply.switch_cycles": 8, "supply.resistance": "100 ohm"},
        spice.detached(100, pause=8),
    ),
    "one": (ONE, spice.detached(stall=40)),
    "one-reset": ({**ONE, **RESET}, spice.detached(stall=40, reset=4.5)),
}


@pytest.mark.parametrize(("settings", "circuit"), CIRCUITS.values(), ids=CIRCUITS)
def test_ngspice_agrees(trace, tmp_path, settings, circuit):
    got = trace(settings)
    pin, core = spice.simulate(circuit, got.chip_a[:700], tmp_path)
    assert np.abs(got.pin_a[:700] - pin).max() < 0.02 * pin.max()
    # A share of the peak alone would let much of the ripple pass.
    assert np.abs(got.vdd_v[:700] - core).max() < min(0.02 * core.max(), 0.04 * np.ptp(core))


def test_the_direct_supply_shows_the_data(trace):
    zeros, ones = (trace({}, key=key).pin_a for key in (0, 0xFFFFFFFF))
    assert np.abs(zeros - ones).max() > 0.02 * ones.max()


def test_the_detached_supply_shows_only_each_windows_charge(trace):
    shapes, charges = [], []
    for key in (0, 0xFFFFFFFF):
        got = trace(DETACHED, key=key)
        charges.append(windows(got.chip_a).sum(axis=1)[:-1])
        shapes.extend(windows(got.pin_a)[1:] / charges[-1][:, None])
    assert np.abs(charges[1] / charges[0] - 1).max() > 0.01
    assert np.ptp(shapes, axis=0).max() < 1e-6 * np.max(shapes)


@pytest.mark.parametrize("settings", [RESET, {**ONE, **RESET}], ids=["two", "one"])
def test_the_discharge_step_hides_the_data(trace, settings):
    zeros, ones = (trace(settings, key=key) for key in (0, 0xFFFFFFFF))
    assert zeros.pin_a.max() > 0.1
    np.testing.assert_allclose(zeros.pin_a, ones.pin_a, rtol=1e-6)
    lazy, busy = (each.result["components"]["supply"] for each in (zeros, ones))
    assert lazy["wasted_j"] > busy["wasted_j"] > 0


def test_a_discharge_that_comes_too_late_is_warned_of(cli, firmware):
    settings = ["clock=5MHz", "supply.type=supply.detached", "supply.reset_voltage=5.6V"]
    ended = cli("run", "arm7tdmi", "--firmware", firmware, *(f"--set={s}" for s in settings))
    assert ended.status == 0
    assert "under reset_voltage" in ended.err


def test_one_capacitor_costs_time_but_no_cycles(trace):
    direct, stalled = trace({}), trace(ONE)
    stalls = len(direct) // 100 * 40
    assert len(stalled) == len(direct) + stalls
    np.testing.assert_array_equal(
        stalled.chip_a[np.arange(len(stalled)) % 140 < 100], direct.chip_a
    )
    assert stalled.result["components"]["supply"]["stall_s"] == pytest.approx(stalls * spice.CYCLE)
    assert stalled.result["time_s"] == pytest.approx(len(stalled) * spice.CYCLE)


@pytest.mark.parametrize("settings", [DETACHED, ONE], ids=["two", "one"])
def test_a_brown_out_says_when_and_what_would_have_done(trace, settings):
    small = {**settings, "supply.capacitance": "22 nF"}
    fault = trace(small).result["fault"]
    assert "brown-out" in fault["message"]
    unwatched = trace({**small, "supply.brown_out": 0})
    first_under = unwatched.time_s[np.argmax(unwatched.vdd_v < 4)]
    assert fault["time_s"] == pytest.approx(first_under, abs=1.01 * spice.CYCLE)

    def with_farads(farads):
        return trace({**settings, "supply.capacitance": f"{farads * 1e9:.3f} nF"}).result

    assert with_farads(fault["capacitance_f"])["exit_code"] == 0
    least = trace(settings).result["components"]["supply"]["needed_capacitance_f"]
    assert with_farads(least)["exit_code"] == 0
    assert "brown-out" in with_farads(0.98 * least)["fault"]["message"]


def test_no_capacitor_makes_up_for_too_much_resistance(trace):
    for settings in (SMOOTHED, DETACHED):
        fault = trace({**settings, "supply.resistance": "1 kohm"}).result["fault"]
        assert fault["capacitance_f"] is None
        assert "lower the resistance" in fault["message"]


def test_the_serial_line_follows_the_core_voltage(trace):
    got = trace({**DETACHED, "probe.serial_baud": 250_000})
    high = got.serial_v != 0
    np.testing.assert_array_equal(got.serial_v[high], got.vdd_v[high])
    assert np.ptp(got.serial_v[high]) > 0.5
    bits = high[np.argmin(high) + 10 :: 20][1:9]
    assert np.packbits(bits, bitorder="little").tobytes() == b"K"


def test_the_probe_is_seeded_and_leaves_the_voltage_clean(trace):
    clean = trace(DETACHED)
    noisy, again, other = (
        trace({**DETACHED, "probe.noise": "50 uA", "seed": seed}) for seed in (1, 1, 2)
    )
    assert np.std(noisy.pin_a - clean.pin_a) == pytest.approx(50e-6, rel=0.05)
    np.testing.assert_array_equal(noisy.vdd_v, clean.vdd_v)
    np.testing.assert_array_equal(noisy.pin_a, again.pin_a)
    assert not np.array_equal(noisy.pin_a, other.pin_a)


def test_the_manuals_probe_samples_and_rounds(write):
    config = write("card.json", Page("docs/supplies.md").files["card.json"])
    got = tandem.Platform(config).power()
    assert got.result["exit_code"] == 0
    np.testing.assert_allclose(np.diff(got.time_s), 1 / 20e6)
    levels = got.pin_a / 0.2 * 4095
    np.testing.assert_allclose(levels, levels.round(), atol=1e-3)


@pytest.mark.parametrize(
    ("setting", "fix"),
    [
        ("supply.voltage=3.3V", "lower brown_out"),
        ("supply.reset_voltage=7V", "lower reset_voltage"),
        ("supply.switch_cycles=40", "raise cycles"),
        ("probe.bits=8", "set full_scale"),
    ],
)
def test_nonsense_is_refused(cli, firmware, setting, fix):
    options = ["--firmware", firmware, "--set", "supply.type=supply.detached", "--set", setting]
    cli("run", "arm7tdmi", *options).assert_refused(setting.partition("=")[0], fix)
