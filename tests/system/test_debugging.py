"""Breakpoints, watchpoints and steps from Python."""

import hypothesis
import pytest
from hypothesis import strategies

import tandem
from chips import DMA, SHARED
from debug_support import line_of, rivals
from support import figures

SMALL = """__data unsigned char inner; __xdata unsigned char outer;
void put(unsigned char n) {
  inner = n / 2;
  outer = n;
}
int main(void) { unsigned char n; for (n = 1; n < 6; n++) put(n); return 0; }"""

COPIES = """#include "drivers/dma.h"
uint32_t from = 7, to;
int main(void) {
  dma_start(DMA_BASE, (uintptr_t)&to, (uintptr_t)&from, 4, DMA_WORDS);
  while (dma_busy(DMA_BASE)) {}
}"""


@pytest.fixture(params=["arm7tdmi", "rv32"])
def chip(request, build):
    image = build("debugged.c", config=request.param, flags="-Og")
    return tandem.Platform(request.param, firmware=image, set={"engine": "translator"})


@pytest.fixture(scope="module")
def small_image(build):
    return build(SMALL, config="mcs51")


@pytest.fixture
def small(small_image):
    return tandem.Platform("mcs51", firmware=small_image)


@pytest.fixture(scope="module", params=["cpu.arm7tdmi", "cpu.rv32"])
def pair(request, build, tmp_path_factory):
    return rivals(build, tmp_path_factory.mktemp("pair"), request.param)[0]


def pauses(chip, result):
    while result.stop == "paused":
        yield result.pause
        result = chip.resume()


def instructions(result, core="cpu"):
    return result.components[core].instructions


def test_a_breakpoint_stops_each_arrival_even_in_translated_code(chip):
    plain = chip.run({"rounds": 3000, "period": 170})
    with chip.break_at("square"):
        hits = list(pauses(chip, chip.run({"rounds": 3000, "period": 170})))
    assert len(hits) == 3000
    assert {(hit.reason, hit.core, hit.function) for hit in hits} == {
        ("breakpoint", "cpu", "square")
    }
    assert figures(chip.resume()) == figures(plain)
    assert "pause" not in chip.run()


def test_a_line_and_an_address(chip):
    with chip.break_at(f"debugged.c:{line_of('second')}"):
        pause = chip.run().pause
    assert (pause.function, pause.line, chip.variables["total"]) == ("add", line_of("second"), 0)
    for total, address in ((1, int(pause.pc, 16)), (5, pause.pc)):
        with chip.break_at(address):
            assert (chip.resume().pause, chip.variables["total"]) == (pause, total)


def test_power_does_not_leave_them_behind_for_a_copy(small, small_image):
    for point in (lambda: small.break_at("put"), lambda: small.watch("outer")):
        with point(), pytest.raises(tandem.Error, match=r"would not pause.*energy=True"):
            small.power()
    assert small.power().result.stop != "paused"
    chip = tandem.Platform("mcs51", firmware=small_image, energy=True)
    chip.break_at("put")
    assert chip.power().result.pause.function == "put"


def test_a_watchpoint_pauses_right_after_the_access(chip):
    chip.run_until("main")
    with chip.watch("total"):
        assert [chip.resume().pause.access.value for _ in range(3)] == [1, 5, 14]
        assert chip.variables["total"] == 14
    with chip.watch("total", "read"):
        access = chip.resume().pause.access
    assert (access.is_write, access.value) == (False, 14)
    assert int(access.address, 16) == chip.address_of("total")


def test_steps_run_one_instruction_or_enter_an_interrupt(chip):
    inputs = {"rounds": 8, "period": 400, "naps": 2}
    plain = chip.run(inputs)
    chip.reset(inputs)
    result, entries = chip.run_until("main"), 0
    while (following := chip.step()).stop == "paused":
        entered = following.pause.reason == "interrupt"
        assert instructions(following) - instructions(result) == (0 if entered else 1)
        result, entries = following, entries + entered
    assert entries >= chip.variables["ticks"] >= 2
    assert figures(following) == figures(plain)


def test_a_step_in_a_jump_to_itself_is_one_turn(chip):
    chip.reset({"spins": 1, "period": 1_000_000})
    before = chip.run_until("5 ms")
    after = chip.step()
    assert (instructions(after), after.pause.pc) == (instructions(before) + 1, chip.step().pause.pc)


def test_one_arrival_makes_one_pause(chip):
    chip.break_at("add")
    assert chip.run_until("add").pause.reason == "breakpoint"
    saved = chip.snapshot()
    assert chip.call("add", 10).cycles > 0
    chip.resume()
    assert chip.variables["total"] == 101
    chip.restore(saved)
    chip.resume()
    assert chip.variables["total"] == 1


def test_a_callback_may_set_a_breakpoint(chip):
    chip.on_call("main", lambda chip: chip.break_at("square"))
    assert chip.run().pause.function == "square"


def test_the_8051(small):
    plain = small.run()
    with small.break_at("inline0.c:4"):
        assert small.run().pause.function == "put"
    before = small.run_until("put")
    assert instructions(small.step()) == instructions(before) + 1
    with small.watch("outer"):
        assert small.resume().pause.access.value == 2
    with small.watch("inner"):
        assert [each.access.value for each in pauses(small, small.resume())] == [2]
    assert figures(small.resume()) == figures(plain)


def test_another_core_stops_where_it_is_told(pair):
    chip = tandem.Platform(pair)
    plain = chip.run()
    chip.break_at("cpu2:bump")
    seen = [
        (each.core, chip.registers["cpu2:pc"], chip.variables["cpu2:own"])
        for each in pauses(chip, chip.run())
    ]
    assert seen == [("cpu2", chip.address_of("cpu2:bump"), n) for n in range(40)]
    assert figures(chip.resume()) == figures(plain)


def test_a_watchpoint_in_owned_memory_is_the_owners(pair):
    chip = tandem.Platform(pair)
    chip.watch("own", core="cpu2")
    hits = [(each.core, each.access.value) for each in pauses(chip, chip.run())]
    assert [hit for hit in hits if hit[1]] == [("cpu2", n) for n in range(1, 41)]


@hypothesis.settings(max_examples=25)
@hypothesis.given(
    moves=strategies.lists(
        strategies.sampled_from(["cpu", "cpu2", "resume", "resume", "save"]), max_size=60
    ),
    quantum=strategies.sampled_from(["100 ns", "3 us", "10 ms"]),
    clock=strategies.sampled_from(["10 MHz", "7 MHz", "13 MHz"]),
)
def test_no_way_of_stopping_two_cores_changes_a_cycle(pair, moves, quantum, clock):
    chip = tandem.Platform(pair, set={"quantum": quantum, "cpu2.clock": clock})
    plain = chip.run()
    with chip.break_at("bump"), chip.break_at("cpu2:bump"), chip.watch(range(SHARED, SHARED + 4)):
        chip.run()
        for move in moves:
            if move == "save":
                chip.restore(chip.snapshot())
            else:
                chip.resume() if move == "resume" else chip.step(core=move)
    assert figures(chip.resume()) == figures(plain)


def test_a_watchpoint_sees_dma(build, write):
    config = write(
        "dma.json",
        {
            "extends": "arm7tdmi",
            "components": {"dma": {"type": "peripheral.dma", "base": DMA, "irq": 3}},
        },
    )
    chip = tandem.Platform(config, firmware=build(COPIES, config=config))
    chip.run_until("main")
    chip.watch("to")
    access = chip.resume().pause.access
    assert (access.initiator, access.value) == ("dma", 7)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda chip: chip.break_at("pat"), "put"),
        (lambda chip: chip.break_at("other.c:3"), 'no lines of "other.c"'),
        (lambda chip: chip.break_at("line0.c:3"), "no lines of"),
        (lambda chip: chip.break_at("inline0.c:1"), "has no code; try line 2"),
        (lambda chip: chip.break_at(0x7000_0000), "no code can lie at"),
        (lambda chip: chip.break_at(1.5), "will not do"),
        (lambda chip: chip.watch("inner", "read"), "only changes"),
        (lambda chip: chip.watch("P1"), "use one of: (inner|outer), (inner|outer)$"),
        (lambda chip: chip.watch("outer", "change"), "will not do"),
        (lambda chip: chip.watch(range(0)), "will not do"),
        (lambda chip: chip.step(core="cpu2"), "no core"),
    ],
)
def test_refusals(small, ask, message):
    with pytest.raises(tandem.Error, match=message):
        ask(small)
