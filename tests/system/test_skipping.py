"""Skipping the turns of a loop changes no figure. With energy on, no turn is skipped."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tandem
from chips import SHARED, assemble, at_every_quantum, cores, saved
from support import FIRMWARE
from tandem._simulation import Override, Simulation

# As in waits.c.
WAYS = [
    *("timer", "several devices", "counting", "hidden count", "coprocessor", "running count"),
    *("mailbox", "ecc", "dsp", "dma", "uart", "stub", "controller"),
    *("flag", "flag and count", "no-ops"),
]
NEED_TICKS = WAYS[-3:]
BUILDS = [("arm7tdmi", ""), ("arm7tdmi", "-O0 -mthumb"), ("rv32", ""), ("mcs51", "")]
QUANTA = st.sampled_from(["700 ns", "31 us", "10 ms"])
CLOCKS = st.sampled_from(["10 MHz", "66 MHz", "3 MHz", "7.3728 MHz"])


def without_energy(value):
    if not isinstance(value, dict):
        return value
    kept = {
        key: without_energy(each)
        for key, each in value.items()
        if key not in ("host", "config", "supply", "power") and not key.endswith("_j")
    }
    return {key: each for key, each in kept.items() if each != {}}


def figures(config, changes):
    overrides = [
        Override(path, json.dumps(value, default=str), "") for path, value in changes.items()
    ]
    simulation = Simulation(config, overrides, timeline=True)
    return without_energy(simulation.run()) | {"timeline": simulation.timeline()}


def assert_exact(config, changes):
    skipping = figures(config, changes)
    assert skipping == figures(config, changes | {"energy": True, "quantum": "10 ms"})
    return skipping


@pytest.fixture(scope="module")
def chip_for(build, tmp_path_factory):
    """A chip with all that can be polled: its config, and the settings for its firmware."""
    folder = tmp_path_factory.mktemp("waits")

    def make(core, flags=""):
        text = (FIRMWARE / "waits.json").read_text()
        components = json.loads(text)["components"]
        if core == "mcs51":
            components = json.loads(text.replace("0x4000_", "0x"))["components"]
            del components["shared"]
        config = folder / f"{core}.json"
        config.write_text(json.dumps({"extends": core, "components": components}))
        image = build("waits.c", config=config, flags=flags)
        return config, {"cpu.firmware": image, "outputs": ["history", "turns", "ticks"]}

    return make


@pytest.mark.parametrize(("core", "flags"), BUILDS)
@pytest.mark.parametrize("way", WAYS)
def test_every_way_to_wait(chip_for, core, flags, way):
    config, changes = chip_for(core, flags)
    changes |= {"inputs.way": WAYS.index(way), "inputs.length": 40_000, "inputs.rounds": 2}
    result = assert_exact(config, changes | {"inputs.tick": 90_001 if way in NEED_TICKS else 0})
    assert (result["stop"], result["exit_code"], result.get("warnings", [])) == ("exit", 0, [])


@pytest.mark.parametrize(("core", "flags"), BUILDS)
@settings(max_examples=30)
@given(data=st.data())
def test_with_any_clocks_interrupts_and_observers(chip_for, core, flags, data):
    config, changes = chip_for(core, flags)
    base = 0xF100 if core == "mcs51" else 0x4000_1000
    bridge = {"type": st.just("bus.bridge"), "base": st.just(base), "size": st.just(0x100)}
    drawn = st.fixed_dictionaries(
        {
            "inputs.way": st.sampled_from(range(len(WAYS))),
            "inputs.length": st.integers(2_000, 30_000),
            "inputs.tick": st.just(0) | st.integers(3_000, 40_000),
            "quantum": QUANTA,
            "limit": st.integers(3_000, 15_000).map("{} us".format),
        },
        optional={
            "clock": CLOCKS,
            "timer.clock": CLOCKS,
            "bus.clock": CLOCKS,
            "bus.data_width": st.sampled_from([8, 16]),
            "timer.wait_states": st.integers(1, 5),
            "apb": st.fixed_dictionaries(bridge | {"clock": CLOCKS}),
            "dma": st.none(),  # So that the core is alone.
            "profile": st.just(True),
            "regions": st.sampled_from([["wait"], ["expired", "irq_handler"]]),
        },
    )
    assert_exact(config, changes | data.draw(drawn))


@pytest.mark.parametrize("core", ["arm7tdmi", "rv32", "mcs51"])
@pytest.mark.parametrize("way", ["timer", "several devices", "uart", "flag", "no-ops"])
def test_a_wait_that_would_take_minutes_turn_by_turn(chip_for, core, way):
    config, changes = chip_for(core)
    length = 4_000_000_000
    tick = length if way in NEED_TICKS else 0
    inputs = {"way": WAYS.index(way), "rounds": 2, "length": length, "tick": tick}
    result = tandem.Platform(config, set=changes | {"limit": "1000 s"}).run(inputs)
    counts = result.components.cpu
    assert result.exit_code == 0
    assert 0 < counts.cycles - 2 * length < 100_000
    assert (counts.working_cycles if tick else counts.polling_cycles) > 2 * length - 100_000


@pytest.mark.parametrize("core", ["cpu.arm7tdmi", "cpu.rv32"])
@settings(max_examples=25)
@given(data=st.data())
def test_cores_that_wait_for_each_other(build, tmp_path_factory, core, data):
    count = data.draw(st.sampled_from([2, 3]))
    config = tmp_path_factory.getbasetemp() / f"waiting-{core}-{count}.json"
    config.write_text(json.dumps(cores(count, core)))
    image = build("waiting_cores.c", config=config)
    changes = {"limit": "30 ms", "outputs": ["history", "cpu2:history"]}
    for role, name in enumerate(["cpu", "cpu2", "cpu3"][:count]):
        changes |= {f"{name}.firmware": image, f"inputs.{name}:role": role}
        changes |= {f"inputs.{name}:seed": data.draw(st.integers(1, 2**32 - 1))}
    optional = {
        "clock": CLOCKS,
        "cpu2.clock": CLOCKS,
        "back.clock": CLOCKS,
        "back.latency": st.integers(1, 3000),
        "shared.wait_states": st.integers(1, 40),
        "bus.arbitration": st.just("fixed_priority"),
        "inputs.cpu2:fails_in": st.integers(2, 5),
    }
    more = data.draw(st.fixed_dictionaries({"quantum": QUANTA}, optional=optional))
    assert assert_exact(config, changes | more)["components"]["cpu"]["polling_cycles"] > 0


@pytest.mark.parametrize("poller", ["cpu", "cpu2"])
def test_either_core_skips_while_the_other_works(tmp_path, poller):
    # Turn by turn it would take a minute.
    polls = f"mov r1, #{SHARED}\n1: ldr r0, [r1]\ncmp r0, #0\nbeq 1b\nb ."
    works = f"mov r1, #{SHARED}\nmvn r3, #0xF000000\nldr r2, =2000000\n1: {'mul r0, r3, r3;' * 60}"
    works += "\nsubs r2, #1\nbne 1b\nstr r1, [r1]\nb ."
    changes = {
        f"{name}.firmware": assemble(tmp_path, name, polls if name == poller else works)
        for name in ("cpu", "cpu2")
    }
    result = tandem.Platform(saved(cores(), tmp_path), set=changes | {"limit": "100 s"}).run()
    assert result.stop == "halt"
    assert result.components[poller].polling_cycles > 600_000_000


@pytest.mark.parametrize("clock", ["5 MHz", "7 MHz", "13 MHz", "25 MHz", "33 MHz"])
def test_turns_on_a_bus_with_other_edges_are_not_all_alike(tmp_path, clock):
    config = saved(cores(), tmp_path)
    changes = {"cpu2.firmware": assemble(tmp_path, "idle", "b ."), "limit": "1 ms"}
    for padding in range(3):
        polls = f"mov r1, #{SHARED}\n1: ldr r0, [r1]\n{'nop;' * padding}\nb 1b"
        image = assemble(tmp_path, "polls", polls)
        assert_exact(config, changes | {"cpu.firmware": image, "bus.clock": clock})


@pytest.mark.parametrize("core", ["arm7tdmi", "rv32", "mcs51"])
def test_a_script_sees_and_steers_the_same(chip_for, core):
    config, changes = chip_for(core)

    def story(energy):
        chip = tandem.Platform(config, set=changes, energy=energy)
        chip.reset({"way": WAYS.index("uart"), "length": 200_000, "rounds": 2})
        told = []

        def pause(seconds):
            told.append((without_energy(chip.run_until(seconds).to_dict()), dict(chip.registers)))

        pause(0.004)
        snapshot = chip.snapshot()
        listener = chip.on_access("uart", lambda access: told.append(access))
        pause(0.005)
        listener.remove()
        pause(0.007)
        listener = chip.on_call("expired", lambda _: told.append("called"))
        pause(0.008)
        listener.remove()
        chip.restore(snapshot)
        pause(0.011)
        return told, without_energy(chip.resume().to_dict())

    told, end = story(energy=False)
    assert (told, end) == story(energy=True)
    assert told.count("called") > 5


ENDLESS = """
#include "drivers/cpu.h"
int main(void) {
  %s
  for (;;) { %s }
}
"""


@pytest.mark.parametrize("first", ["", "cpu_enable_interrupts();"])
@pytest.mark.parametrize(
    ("core", "flags", "body"),
    [
        ("arm7tdmi", "-O0", ""),
        ("arm7tdmi", "-O0 -mthumb", ""),
        ("rv32", "-O0", ""),
        ("rv32", "", '__asm__ volatile(".4byte 0x13; nop; nop");'),
        ("mcs51", "", '__asm__("nop"); __asm__("nop");'),
    ],
)
def test_a_loop_of_no_ops_that_nothing_can_end_is_a_halt(build, core, flags, body, first):
    changes = {"cpu.firmware": build(ENDLESS % (first, body), config=core, flags=flags)}
    result = at_every_quantum(core, changes)
    assert (result["stop"], result["stopped_at"]["cpu"]["function"]) == ("halt", "main")
    assert assert_exact(core, changes)["components"]["cpu"]["cycles"] < 20_000


def test_it_halts_after_one_turn_and_only_if_all_are_no_ops(tmp_path):
    def run(text):
        image = assemble(tmp_path, "loop", text)
        result = tandem.Platform("arm7tdmi", firmware=image, set={"limit": "1 ms"}).run()
        return result.stop, result.components.cpu.cycles

    assert run("1: nop\nnop\nb 1b") == ("halt", 5)
    assert run("b 2f\n1: nop\n2: b 1b") == ("halt", 6)
    assert run("1: nop\nadd r0, #1\nb 1b") == ("limit", 10_000)
    # The jump is decoded while a no-op precedes it, and must not outlive that.
    patch = "adr r1, 1f\nldr r2, 3f\ncmp r1, r1\nbeq 4f\n2: str r2, [r1]\n1: nop\nb 1b\n"
    assert run(f"{patch}3: add r0, #1\n4: b 2b")[0] == "limit"
