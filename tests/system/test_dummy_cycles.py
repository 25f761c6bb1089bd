"""A core's random dummy cycles."""

import json

import numpy as np
import pytest

import mcs51_support
import tandem
from chips import assemble, cores, saved
from support import FIRMWARE
from test_skipping import WAYS, without_energy

CORES = ["arm7tdmi", "rv32", "mcs51"]
CLOCKS = {"arm7tdmi": 1, "rv32": 1, "mcs51": 12}
ON = {"cpu.dummy_percent": 12}
MIXING = """
#include <stdint.h>
volatile uint16_t state = 1;
uint16_t turns = 1000;
int main(void) {
  for (uint16_t turn = 0; turn != turns; turn++) state = state * 5 + (state >> 3);
  return 0;
}"""


@pytest.fixture(scope="module")
def mixing(build):
    def make(core, settings=None, **options):
        settings = {"outputs": ["state"], **(settings or {})}
        return tandem.Platform(core, firmware=build(MIXING, config=core), set=settings, **options)

    return make


@pytest.fixture(scope="module")
def waiting(build, tmp_path_factory):
    """A chip that polls a timer or a coprocessor while another timer interrupts it."""

    def make(core, way, settings):
        text = (FIRMWARE / "waits.json").read_text()
        if core == "mcs51":
            text = text.replace("0x4000_", "0x").replace("0x5000_0000", "0x2_0000")
        config = tmp_path_factory.getbasetemp() / f"dummies-{core}.json"
        config.write_text(json.dumps(json.loads(text) | {"extends": core}))
        inputs = {"way": WAYS.index(way), "length": 20_000, "rounds": 2, "tick": 9001}
        settings = ON | {"inputs": inputs, "outputs": ["history", "turns", "ticks"]} | settings
        return tandem.Platform(config, firmware=build("waits.c", config=config), set=settings)

    return make


def figures(result):
    return without_energy(result.to_dict())


@pytest.mark.parametrize("core", CORES)
@pytest.mark.parametrize("percent", [0, 1, 12, 100])
def test_they_add_their_share_of_cycles_and_change_nothing_else(mixing, core, percent):
    plain, hidden = mixing(core).run(), mixing(core, {"cpu.dummy_percent": percent}).run()
    real, counts = plain.components.cpu, hidden.components.cpu
    assert (hidden.outputs, counts.instructions) == (plain.outputs, real.instructions)
    assert counts.cycles == counts.working_cycles == real.cycles + counts.dummy_cycles
    assert counts.dummy_cycles % CLOCKS[core] == 0
    n, p = real.cycles // CLOCKS[core], percent / 100
    assert abs(counts.dummy_cycles // CLOCKS[core] - n * p) <= 4 * (n * p * (1 - p)) ** 0.5


def test_each_cycle_draws_for_itself(tmp_path):
    image = assemble(tmp_path, "long", "1: ldm r0, {r1-r7}\n" + "ldm r0, {r1-r7}\n" * 600)
    chip = tandem.Platform("arm7tdmi", firmware=image, set={"cpu.dummy_percent": 50})
    dummies = np.diff([chip.step().components.cpu.dummy_cycles for _ in range(600)])
    # An LDM of seven takes 9 cycles.
    assert 0 <= dummies.min() < dummies.max() <= 9
    assert (dummies.mean(), dummies.var()) == pytest.approx((9 / 2, 9 / 4), rel=0.15)


def test_the_seed_decides_them(mixing):
    def cycles(seed):
        chip = mixing("rv32", ON | {"seed": seed})
        (count,) = {chip.run().components.cpu.cycles for _ in range(2)}
        return count

    assert cycles(1) == cycles(1)
    assert len({cycles(seed) for seed in range(5)}) >= 4


@pytest.mark.parametrize("core", CORES)
@pytest.mark.parametrize("way", ["timer", "counting", "coprocessor", "dma", "flag", "no-ops"])
def test_neither_the_quantum_nor_an_observer_moves_them(waiting, core, way):
    expected = figures(waiting(core, way, {}).run())
    assert (expected["stop"], expected["exit_code"]) == ("exit", 0)
    for settings in [
        {"quantum": "100 ns"},
        {"quantum": "7.7 us", "engine": "interpreter"},
        {"energy": True},
        {"profile": True},
    ]:
        found = figures(waiting(core, way, settings).run())
        found.pop("profile", None)
        assert found == expected, settings


@pytest.mark.parametrize("core", CORES)
def test_nor_does_a_debugger_or_a_snapshot(waiting, core):
    chip = waiting(core, "timer", {})
    expected = figures(chip.run())
    chip.reset()
    with chip.break_at("irq_handler"), chip.watch("ticks"):
        for _ in range(3):
            assert chip.resume().stop == "paused"
    for _ in range(50):
        chip.step()
    middle = chip.snapshot()
    assert figures(chip.resume()) == expected
    chip.restore(middle)
    assert figures(chip.resume()) == expected


def test_two_cores_have_their_own_at_every_quantum(tmp_path):
    config = saved(cores() | {"limit": "1 ms"}, tmp_path)
    image = assemble(tmp_path, "count", "mov r0, #0x20000000\n1: str r1, [r0]\nadd r1, #1\nb 1b")
    settings = {"cpu.firmware": image, "cpu2.firmware": image, "cpu2.dummy_percent": 12, **ON}
    first, *others = (
        figures(tandem.Platform(config, set=settings | {"quantum": quantum}).run())
        for quantum in ("100 ns", "3.1 us", "10 ms")
    )
    assert others == [first, first]
    one, other = (first["components"][name] for name in ("cpu", "cpu2"))
    assert one["stall_cycles"] > 0
    assert abs(one["dummy_cycles"] - other["dummy_cycles"]) > 1


def test_stalls_draw_none(tmp_path):
    config = saved(cores() | {"limit": "1 ms"}, tmp_path)
    image = assemble(tmp_path, "copy", "mov r0, #0x20000000\n1: stm r0, {r1-r12}\nb 1b")
    settings = {"cpu.firmware": image, "cpu2.firmware": image, "cpu.dummy_percent": 100}
    counts = tandem.Platform(config, set=settings).run().components
    assert counts.cpu.stall_cycles > 0 == counts.cpu2.dummy_cycles
    assert counts.cpu.working_cycles == 2 * counts.cpu.dummy_cycles


def test_an_8051_that_polls_its_timer_leaves_on_time_and_then_halts(tmp_path):
    body = "mov tmod,#1 | mov th0,#0xF0 | setb tr0 | jnb tf0,. | clr tr0 | mov a,tl0 | sjmp ."
    image = mcs51_support.bare(tmp_path, body)
    for seed in range(8):
        settings = {"cpu.dummy_percent": 50, "seed": seed}
        chip = tandem.Platform("mcs51", firmware=image, set=settings)
        assert chip.run().stop == "halt"
        assert chip.registers["a"] <= 8


def test_a_dummy_takes_the_clocks_energy_alone(mixing):
    plain, hidden = (mixing("arm7tdmi", each, energy=True).power().chip_a for each in ({}, ON))
    assert len(hidden) > len(plain)
    assert np.array_equal(hidden[hidden > plain.min()], plain[plain > plain.min()])


@pytest.mark.filterwarnings("ignore:.*another path")
@pytest.mark.parametrize("core", CORES)
def test_each_trace_has_fresh_ones(mixing, core):
    def lengths(settings, jobs=1):
        chip = mixing(core, settings | {"inputs.turns": 100}, regions="main")
        return np.concatenate([batch.lengths for batch in chip.capture(200, jobs=jobs)])

    real, found = lengths({})[0], lengths(ON)
    delays, n = (found - real) / CLOCKS[core], real / CLOCKS[core]
    assert delays.mean() == pytest.approx(n * 0.12, rel=0.03)
    assert delays.std() == pytest.approx((n * 0.12 * 0.88) ** 0.5, rel=0.2)
    assert np.array_equal(lengths(ON, jobs=2 if core == "rv32" else 1), found)


def test_leak_names_the_instruction_whose_time_varies_and_none_after_it(build):
    source = """volatile unsigned secret = 1, sink = 3;
        int main(void) {
          sink = secret * secret;
          for (int i = 0; i < 20; i++) sink += i;
          return 0;
        }"""

    def timing_sites(settings):
        options = {"firmware": build(source), "set": settings, "region": "main", "traces": 40}
        found = tandem.leak("arm7tdmi", secret="secret", **options)
        return [site.pc for site in found.sites if site.kind == "timing"]

    assert timing_sites(ON) == timing_sites({}) != []


def test_hot_code_is_not_translated():
    chip = tandem.Platform("des", set=ON | {"inputs.lead_in": 65535})
    assert sum(chip.run().components.cpu.instructions for _ in range(10)) > 2_000_000
    assert chip._simulation.native.translated_instructions() == 0


def test_the_translator_is_refused(cli):
    ended = cli("check", "rv32", "--set", "engine=translator", "--set", "cpu.dummy_percent=12")
    ended.assert_refused("engine", '"auto"', "cpu.dummy_percent")


@pytest.mark.parametrize("core", CORES)
def test_a_chance_beyond_certainty_is_refused(cli, core):
    cli("check", core, "--set", "cpu.dummy_percent=101").assert_refused("dummy_percent", "0 to 100")
