"""The activity of cores, buses and memories, and how it adds up."""

import itertools
import random
from collections.abc import Mapping

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import openssl
import tandem
from manual import Page
from support import FIRMWARE, QUANTA, WITH_FIRMWARE, figures
from tandem._simulation import Override, Simulation

CORES = ["arm7tdmi", "rv32", "mcs51"]
SHORT = {"limit": "150 ms", "profile": True}
WORDS = st.integers(0, 0xFFFF_FFFF)
PICO = 1e-12


def only(config, firmware, settings):
    """A platform in which nothing takes energy but what `settings` names."""
    names = tandem.Platform(config, firmware=firmware, energy=True).power_coefficients
    settings = dict.fromkeys(names, 0) | settings
    return tandem.Platform(config, firmware=firmware, set=settings, energy=True)


def without_energy(value):
    if not isinstance(value, Mapping):
        return value
    kept = {key: without_energy(each) for key, each in value.items() if not key.endswith("_j")}
    return {key: each for key, each in kept.items() if each != {} or key == "outputs"}


@pytest.mark.parametrize("config", WITH_FIRMWARE)
def test_tracing_changes_nothing_and_everything_adds_up(config):
    direct = {**SHORT, "supply.type": "supply.direct"}
    plain = tandem.Platform(config, set=direct).run()
    chip = tandem.Platform(config, set=direct, energy=True)
    counted, trace = chip.run(), chip.power(detail=True)
    assert without_energy(figures(counted)) == without_energy(figures(plain))
    assert figures(trace.result) == figures(counted)
    assert len(trace) == plain.components.cpu.cycles

    def joules(amperes):
        return pytest.approx(5 * amperes.sum(dtype=float) / trace.sample_rate_hz, rel=1e-5)

    assert counted.energy_j == joules(trace.chip_a)
    assert counted.energy_j == pytest.approx(sum(c.energy_j for c in counted.components.values()))
    for name, share in trace.components.items():
        assert counted.components[name].energy_j == joules(share)
    own = [each.energy_j for name, each in counted.profile.items() if ":" not in name]
    assert counted.energy_j == pytest.approx(sum(own), rel=1e-9)


def test_a_region_has_the_energy_of_its_samples_and_of_its_function():
    chip = tandem.Platform("parallel-ecdsa", set=SHORT, regions=["modn_multiply"], energy=True)
    whole, trace = chip.power(), chip.power(region="modn_multiply")
    region = trace.result.regions.modn_multiply
    assert (region.count, len(trace)) == (3, region.cycles)
    assert region.energy_j == pytest.approx(5e-7 * trace.chip_a.sum(dtype=float), rel=1e-6)
    assert region.energy_j == pytest.approx(trace.result.profile.modn_multiply.total_energy_j)
    assert (trace.chip_a == whole.chip_a[np.rint(trace.time_s * 1e7).astype(int)]).all()


@pytest.mark.parametrize(
    ("config", "settings"),
    [
        ("smartcard", {"ecc.clock": "7 MHz", "dsp.clock": "3.3 MHz"}),
        ("parallel-ecdsa-dual", {"cpu2.clock": "12 MHz"}),
        ("ecdsa-field-ops", {"bus.wait_states": 300, "limit": "1 s"}),
    ],
)
def test_samples_do_not_depend_on_the_quantum_or_on_what_is_watched(config, settings):
    def trace(**more):
        chip = tandem.Platform(config, set={"limit": "70 ms", **settings, **more}, energy=True)
        return chip.power(detail="profile" in more)

    first, *others = trace(), trace(profile=True), *(trace(quantum=each) for each in QUANTA[3:5])
    assert first.result.energy_j == pytest.approx(
        5 * first.chip_a.sum(dtype=float) / first.sample_rate_hz, rel=1e-4
    )
    for other in others:
        assert other.result.components == first.result.components
        assert np.array_equal(other.chip_a, first.chip_a)
        assert np.array_equal(other.pin_a, first.pin_a)


def test_slices_and_snapshots_give_the_whole_runs_energy():
    chip = tandem.Platform("smartcard", set={"profile": True})
    whole = figures(chip.run())
    chip.reset()
    for time in sorted(random.Random(1).uniform(0, 0.2) for _ in range(20)):
        chip.run_until(time)
    saved = chip.snapshot()
    assert figures(chip.resume()) == whole
    chip.run({"m1": 3})
    chip.restore(saved)
    assert figures(chip.resume()) == whole


def test_a_listener_sends_accesses_the_slow_way_at_the_same_energy():
    chip = tandem.Platform("parallel-ecdsa", set={"limit": "5 ms"}, energy=True)
    quick, heard = chip.power(), []
    chip.on_access("ram", heard.append)
    assert np.array_equal(chip.power().chip_a, quick.chip_a)
    assert len(heard) > 1000


def shaped(old, new, model="distance", weights=(), coupling=0):
    """In bits, line by line."""
    old = 0 if model == "weight" else old
    swings = [(new >> bit & 1) - (old >> bit & 1) for bit in range(32)]
    alone = sum(abs(s) * w for s, w in zip(swings, [*weights, *[1] * 32], strict=False))
    return alone + coupling * sum((a - b) ** 2 for a, b in itertools.pairwise(swings))


SHAPES = [
    {},
    {"model": "weight"},
    {"weights": [0.5, 0, 3, *[1.25] * 29]},
    {"coupling": 0.25},
    {"model": "weight", "weights": [2], "coupling": 1},
]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("source", ["ram.power.cells", "ram.power.data", "bus.power.data"])
def test_a_source_leaks_as_its_keys_say(build, source, shape):
    program = """volatile unsigned words[2], cell;
        __attribute__((noinline)) void store(unsigned a, unsigned b) { cell = a; cell = b; }
        int main(void) { store(words[0], words[1]); }"""
    settings = {f"{source}.{key}": value for key, value in {"energy": "4 pJ", **shape}.items()}
    chip = only("arm7tdmi", build(program), settings | {"regions": ["store"]})

    @given(WORDS, WORDS)
    def check(a, b):
        # The return takes three cycles after the second store's.
        amperes = chip.power({"words": [a, b]}, region="store").chip_a[-4]
        assert amperes * 5e-7 / (4 * PICO) == pytest.approx(shaped(a, b, **shape), abs=1e-3)

    check()


def bits(value):
    return value.bit_count()


# Each puts a and b through a sum, then a product, with a NOP behind each. The cycles are those of
# the sum and of the product's end, from the start.
SEQUENCES = {
    "arm7tdmi": ("add r2, r0, r1\\n nop\\n mul r2, r1, r0\\n bx lr", "mov r2, #0"),
    "rv32": ("add a2, a0, a1\\n nop\\n mul a2, a1, a0\\n ret", "li a2, 0"),
}


@pytest.mark.parametrize("core", SEQUENCES)
def test_a_cores_sources_count_their_real_bits(build, core):
    body, clear = SEQUENCES[core]
    source = f"""volatile unsigned words[2];
        __attribute__((naked, noinline)) void both(unsigned a, unsigned b) {{
          __asm__("{clear}\\n {body}");
        }}
        int main(void) {{ both(words[0], words[1]); }}"""
    image = build(source, config=core, flags="-Wno-unused-parameter")
    chips = {
        name: only(core, image, {f"cpu.power.{name}.energy": "1 pJ", "regions": ["both"]})
        for name in ("registers", "alu", "multiplier")
    }

    @given(WORDS, WORDS)
    def check(a, b):
        def toggles(name):
            samples = chips[name].power({"words": [a, b]}, region="both").chip_a
            return [round(each * 5e-7 / PICO) for each in samples]

        total, product = (a + b) % 2**32, a * b % 2**32
        assert [each for each in toggles("registers")[1:] if each] == [
            each for each in (bits(total), bits(total ^ product)) if each
        ]
        assert toggles("alu")[1] == bits(a) + bits(b)  # The latches held two zeros.
        assert sum(toggles("multiplier")) == bits(a) + bits(b)

    check()


def test_the_fetch_lines_follow_the_code_and_the_pc_names_each_sample(build):
    image = build("toggles.c")
    chip = only("arm7tdmi", image, {"cpu.power.fetch.energy": "1 pJ"})
    trace = chip.power(detail=True)
    starts = np.flatnonzero(np.diff(trace.pc, prepend=-1))
    assert len(starts) == trace.result.components.cpu.instructions
    lines = [0] + [
        pc << 32 | int.from_bytes(chip.read(pc, 4), "little") for pc in trace.pc[starts].tolist()
    ]
    expected = [bits(old ^ new) for old, new in itertools.pairwise(lines)]
    assert np.rint(np.add.reduceat(trace.chip_a, starts) * 5e-7 / PICO).tolist() == expected


@pytest.mark.parametrize("core", CORES)
def test_a_bare_platform_draws_about_5_ma_and_shows_a_word(cli, core):
    image = "toggles.ihx" if core == "mcs51" else "toggles.elf"
    assert cli("build", core, FIRMWARE / "toggles.c", "-o", image).status == 0
    chip = tandem.Platform(core, firmware=image, set={"clock": "5 MHz"}, energy=True)
    ones = 0xFF if core == "mcs51" else 0xFFFF_FFFF
    quiet, loud = (chip.power({"first": 0, "second": each}).chip_a for each in (0, ones))
    assert loud.mean() == pytest.approx(5e-3, rel=0.1)
    assert loud.max() < 7e-3
    assert np.abs(loud - quiet).max() >= 0.02 * loud.max()


def test_each_cycle_has_the_level_of_what_the_core_does():
    levels = {"cpu.power.clock": "1 nJ", "cpu.power.idle": "1 pJ", "cpu.power.sleep": "1 fJ"}
    for config, waiting in ("mac2424-oef", "stall_cycles"), ("parallel-ecdsa", "sleep_cycles"):
        result = only(config, None, levels).run()
        cpu = result.components.cpu
        working = cpu.working_cycles + cpu.polling_cycles
        assert cpu[waiting] > 0
        assert (
            round(result.energy_j * 1e15)
            == 10**6 * working + 1000 * cpu.stall_cycles + cpu.sleep_cycles
        )


def test_energy_goes_with_the_square_of_the_voltage():
    at_5, at_3 = (
        tandem.Platform("parallel-ecdsa", set={"supply.voltage": volts}, energy=True).power()
        for volts in ("5 V", "3000 mV")
    )
    assert at_3.result.energy_j == pytest.approx(0.36 * at_5.result.energy_j)
    assert np.allclose(at_3.chip_a, 0.6 * at_5.chip_a, rtol=1e-6, atol=0)
    assert (at_3.vdd_v == 3).all()


def test_a_replaced_function_takes_no_energy_of_the_core():
    unit = {"type": "accelerator.function", "replaces": "modn_invert", "cycles": 100}
    settings = {"hardware": unit, "regions": ["modn_invert"]}
    chip = only(
        "parallel-ecdsa",
        None,
        settings | {"cpu.power.registers.energy": "1 pJ", "ram.power.access": "1 pJ"},
    )
    result = chip.run()
    assert result.energy_j > 0
    assert (result.regions.modn_invert.count, result.regions.modn_invert.energy_j) == (1, 0)


def test_one_sweep_ranks_the_smart_cards_partitions():
    axes = {
        "supply.type": ["supply.direct", "supply.detached"],
        "ecc.w1": [28, 55],
        "inputs.dsp_modn": [0, 1],
    }
    d, k = 5**69, 3**100
    table = tandem.sweep("smartcard", axes, set={"inputs.d": d, "inputs.k": k}, jobs=1)
    signatures = {(int(r, 16), int(s, 16)) for r, s in table[["outputs.r", "outputs.s"]].to_numpy()}
    assert signatures == {openssl.sign(d, k, b"sample")}
    figures = [
        "area_ge",
        "regions.sign.time_s",
        "regions.sign.energy_j",
        "components.supply.drawn_j",
    ]
    assert table[figures].nunique().tolist() == [2, 4, 4, 8]


@pytest.mark.parametrize(
    ("setting", "parts"),
    [
        ("cpu.power.clok=1 nJ", ["cpu.power.clok", 'did you mean "clock"']),
        ("cpu.power.clock=4", ["has no unit; use J"]),
        ("cpu.power.clock=4 mW", ["the wrong unit"]),
        ("cpu.power.clock=1,5 nJ", ["comma"]),
        ("cpu.power.clock=-1 nJ", ["out of range"]),
        ("cpu.power.clock=1e999 nJ", ["not a number"]),
        ("cpu.power.registers=1 pJ", ['{"energy": "5 pJ"']),
        ("cpu.power.registers.model=hamming", ['"distance" or "weight"']),
        (f"bus.power.data.weights={[1] * 33}", ["at most 32"]),
        ('bus.power.data={"energy": "1 nJ", "coupling": 100}', ["one cycle could take"]),
        ("bus.power.sleep=1 pJ", ["unknown key"]),
        ("supply.power.clock=1 pJ", ["a supply has no coefficients"]),
        ('second={"type": "supply.smoothed"}', ["a chip has one supply"]),
        ("probe.nois=1 mA", ['did you mean "noise"']),
    ],
)
def test_a_bad_coefficient_is_refused(cli, setting, parts):
    cli("run", "parallel-ecdsa", "--energy", "--set", setting).assert_refused(*parts)


@pytest.mark.parametrize("text", ["0.1 uF", "0.1µF", "100nF", "100 NF", "1e-7 F", "100_000 pF"])
def test_a_quantity_is_read_as_people_write_it(text):
    settings = {"supply.capacitance": text, "supply.resistance": "0.01 kΩ", "limit": "1 ms"}
    ours, default = (
        tandem.Platform("smartcard", set=each) for each in (settings, {"limit": "1 ms"})
    )
    assert ours.run().components.supply == pytest.approx(dict(default.run().components.supply))


def test_a_config_sets_coefficients(write):
    chip = tandem.Platform(write("chip.json", Page("docs/power.md").files["chip.json"]))
    assert chip.power_coefficients["cpu.power.clock"] == 3e-9


def test_a_slow_peripheral_does_not_delay_a_brown_out():
    def ending(clock):
        settings = {"supply.capacitance": "30 nF", "timer.clock": clock, "timer.power.clock": 0}
        result = tandem.Platform("smartcard", set=settings).run()
        assert 0 <= result.time_s - result.fault.time_s < 2e-6
        return result.time_s, result.fault.pc

    assert ending("100 Hz") == ending("32768 Hz") == ending("5 MHz")


def test_the_advice_lasts_to_the_limit():
    def run(capacitance):
        return tandem.Platform(
            "smartcard", set={"supply.capacitance": capacitance, "limit": "200 ms"}
        ).run()

    fault = run("30 nF").fault
    assert fault.for_whole_run
    assert run(f"{fault.capacitance_f} F").stop == "limit"


def test_other_inputs_get_other_noise():
    chip = tandem.Platform(
        "parallel-ecdsa", set={"probe.noise": "1 mA", "limit": "1 ms"}, energy=True
    )
    first, second, again = (chip.power({"m1": m1}).chip_a for m1 in (1, 2, 1))
    assert np.std(first - second) == pytest.approx(2**0.5 * 1e-3, rel=0.05)
    assert np.array_equal(first, again)


def test_a_fast_probe_delivers_in_small_pieces(cli):
    settings = {"clock": "100 kHz", "probe.sample_rate": "1 GHz", "limit": "5 ms", "energy": "true"}
    simulation = Simulation("parallel-ecdsa", [Override(*each, "") for each in settings.items()])
    sizes = []

    def count(_, arrays):
        sizes.append(len(arrays["chip_a"]) // 4)

    simulation.native.listen_to_power(count, [], False)
    assert simulation.run()["time_s"] == pytest.approx(sum(sizes) / 1e9)
    assert max(sizes) == 10_000
    too_fast = ["--set", "clock=1kHz", "--set", "probe.sample_rate=1GHz"]
    cli("run", "smartcard", *too_fast).assert_refused("probe.sample_rate", "at most 10000 times")
