"""How a core's cycles divide, in the result and in the timeline."""

import collections
import json
import re

import pytest

import tandem
from chips import DMA, SHARED, assemble, at_every_quantum, cores, saved
from tandem._simulation import Override, Simulation

FIELDS = {
    "working": "working_cycles",
    "stalled": "stall_cycles",
    "asleep": "sleep_cycles",
    "polling": "polling_cycles",
}
WAIT = 120_000
PROGRAM = """
#include "drivers/cpu.h"
#include "drivers/intc.h"
#include "drivers/timer.h"
#include <stdlib.h>
volatile uint32_t turns;
#ifndef __SDCC
__attribute__((noipa))
#endif
bool expired(void) { return timer_expired(TIMER_BASE); }
void irq_handler(void) { _Exit(0); }
int main(void) {
  intc_enable(INTC_BASE, TIMER_IRQ);
  timer_start(TIMER_BASE, %d, TIMER_INTERRUPT);
  %s
}
"""
LOOPS = {
    "while (!timer_expired(TIMER_BASE)) {}": "polling",
    "while (!expired() && !timer_expired(TIMER_BASE)) {}": "polling",
    "while (!expired()) turns = 7;": "polling",
    "cpu_enable_interrupts();\nwhile (1) {\n}": "polling",
    "while (!expired()) turns++;": "working",
    "while (timer_cycles(TIMER_BASE) < 120000) {}": "working",
    "while (!expired()) cpu_sleep();": "asleep",
}


@pytest.mark.parametrize(
    ("core", "flags"), [("arm7tdmi", ""), ("arm7tdmi", "-O0"), ("rv32", ""), ("mcs51", "")]
)
@pytest.mark.parametrize("loop", LOOPS)
def test_a_wait_counts_as_what_it_is(build, core, flags, loop):
    if "while (1)" in loop and flags == "-O0":
        pytest.skip("GCC puts a nop in this loop, so it counts as work")
    image = build(PROGRAM % (WAIT, loop), config=core, flags=flags)
    counts = at_every_quantum(core, {"cpu.firmware": image}, ["3 us", "10 ms"])["components"]["cpu"]
    assert sum(counts[field] for field in FIELDS.values()) == counts["cycles"]
    assert counts[FIELDS[LOOPS[loop]]] > 0.9 * WAIT
    assert counts["polling_cycles"] <= (WAIT + 50 if LOOPS[loop] == "polling" else 0)


def test_polling_a_shared_word_is_counted_to_the_cycle(tmp_path):
    # A turn is 7 cycles, and cpu loads in 2 + 7n. cpu2 stores in 103, so the load in 107 sees it.
    # The first turn changes the flags, and the other 14 nothing.
    programs = {
        "cpu": f"mov r1, #{SHARED}\n1: ldr r0, [r1]\ncmp r0, #0\nbeq 1b\nb .",
        "cpu2": f"mov r1, #{SHARED}\n{'nop;' * 101}\nstr r1, [r1]\nb .",
    }
    settings = {
        f"{name}.firmware": assemble(tmp_path, name, text) for name, text in programs.items()
    }
    counts = at_every_quantum(saved(cores(), tmp_path), settings)["components"]["cpu"]
    assert (counts["cycles"], counts["polling_cycles"]) == (114, 14 * 7)


def test_waiting_for_a_lock_is_polling(tmp_path):
    take = f"mov r1, #{SHARED}\nmov r2, #1\n1: swp r0, r2, [r1]\ncmp r0, #0\nbne 1b\n"
    settings = {
        "cpu.firmware": assemble(tmp_path, "late", f"{'nop;' * 9}\n{take}b ."),
        "cpu2.firmware": assemble(tmp_path, "early", f"{take}{'nop;' * 1000}\nstr r0, [r1]\nb ."),
    }
    counts = at_every_quantum(saved(cores(), tmp_path), settings)["components"]["cpu"]
    assert 950 < counts["polling_cycles"] < 1000


def timeline_of(config, settings):
    overrides = [
        Override(path, json.dumps(value, default=str), "") for path, value in settings.items()
    ]
    simulation = Simulation(config, overrides, timeline=True)
    simulation.run()  # A second run must not add to the first.
    result = simulation.run()
    plain = tandem.Platform(config, set=settings).run()
    assert (result["components"], result["regions"]) == (plain.components, plain.regions)
    return result, simulation.timeline()


def assert_agrees(result, timeline):
    assert not timeline["truncated"]
    for track in timeline["tracks"]:
        counts = result["components"][track["component"]]
        totals = collections.Counter()
        for name, first, end in track["spans"]:
            totals[name] += end - first
        if track["kind"] == "core":
            assert totals == +collections.Counter({k: counts[f] for k, f in FIELDS.items()})
            assert [each[1] for each in track["spans"][1:]] == [
                each[2] for each in track["spans"][:-1]
            ]
        elif track["kind"] == "regions":
            assert totals == {name: result["regions"][name]["cycles"] for name in totals}
        elif track["component"] == "dma":
            assert totals["stalled"] == counts["stall_cycles"]
        else:
            assert totals.total() == counts["busy_cycles"]


@pytest.mark.parametrize(
    ("config", "tracks"),
    [
        ("parallel-ecdsa", ["cpu", "cpu", "ecc", "hw"]),
        ("ecdsa-field-ops", ["cpu", "cpu", "ecc", "hw"]),
        ("parallel-ecdsa-8051", ["cpu", "cpu", "ecc", "hw"]),
        ("parallel-ecdsa-dual", ["cpu", "cpu", "cpu2", "hw"]),
    ],
)
def test_the_timeline_agrees_with_the_counters(config, tracks):
    hardware = {"type": "accelerator.function", "replaces": "sha1", "cycles": 90}
    result, timeline = timeline_of(config, {"hw": hardware, "regions": ["sign", "modn_multiply"]})
    assert [track["component"] for track in timeline["tracks"]] == tracks
    assert_agrees(result, timeline)


def test_so_it_does_in_a_crowd(build, tmp_path):
    config = saved(cores(dma={"type": "peripheral.dma", "base": DMA, "irq": 3}), tmp_path)
    image = build("crowd.c", config=config)
    settings = {"cpu.firmware": image, "cpu2.firmware": image, "inputs.first": 1}
    assert_agrees(*timeline_of(config, {**settings, "regions": ["main", "cpu2:main"]}))


def test_a_full_timeline_ends_where_it_filled(build):
    program = """__attribute__((noipa)) void f(void) {}
        int main(void) { for (int i = 0; i < 600000; i++) f(); }"""
    _, timeline = timeline_of("arm7tdmi", {"cpu.firmware": build(program), "regions": ["f"]})
    core, calls = timeline["tracks"]
    assert (timeline["truncated"], len(calls["spans"])) == (True, 500_000)
    assert core["spans"] == [("working", 0, calls["spans"][-1][2])]


STUCK = "volatile int go;\nvoid stuck(void) {\n%s\n}\nint main(void) { stuck(); return go; }"


@pytest.mark.parametrize(("loop", "status"), [("while (!go);", 1), ("while (1);", 0)])
@pytest.mark.parametrize("core", ["rv32", "mcs51"])
def test_the_limit_and_a_halt_say_where_the_core_is(cli, build, core, loop, status):
    image = build(STUCK % loop, config=core, flags="-fno-inline" if core == "rv32" else "")
    ended = cli("run", core, "--firmware", image, "--set=limit=10ms")
    assert ended.status == status
    # SDCC gives the last instruction of a function the line of its closing brace.
    assert re.search(r"at 0x\w+ in stuck \(\S*inline0.c:[34]\)", ended.err if status else ended.out)


@pytest.mark.parametrize("core", ["arm7tdmi", "mcs51"])
def test_a_restart_draws_a_warning(cli, build, core):
    program = "void (*volatile hook)(void); char call; int main(void) { if (call) hook(); }"
    for call in (0, 1):
        ended = cli(
            "run", core, "--firmware", build(program, config=core), f"--set=inputs.call={call}"
        )
        assert ("entry point, 1 in all" in ended.err) == bool(call)


def test_an_accelerator_that_is_never_called_draws_a_warning(cli):
    hardware = 'hw={"type": "accelerator.function", "replaces": "b163_add"}'
    for m1 in (0, 1):
        ended = cli("run", "parallel-ecdsa", "--set", hardware, f"--set=inputs.m1={m1}")
        assert (ended.status, '"hw" did nothing' in ended.err) == (0, m1 == 0)
