"""A stored program of dsp.mac2424 beside its host: waiting, interrupts, clocks, DMA and pauses."""

import functools
import math
import struct

import pytest

from chips import DMA, SHARED
from dsp_reference import Cause, Condition, Number, Op, Place, encode
from dsp_script import BASES, CONTROL, INSTRUCTION, STATUS, Action, Script
from dsp_streams import Stream
from support import QUANTA, without

CORES = list(BASES)
PORTED = ["arm7tdmi", "rv32"]
START = encode(Op.CALL, Number(0))
COUNT = encode(Op.ADD, Place.A, Number(1))
RETURN = encode(Op.RETURN)
ENDLESS = [
    encode(Op.LOOP, Number(3), 2),
    COUNT,
    encode(Op.MOVE, Place.X0_INC, Place.AL),
    encode(Op.CALL, Number(5)),
    encode(Op.JUMP, Condition.ALWAYS, Number(-4)),
    encode(Op.SUB, Place.B, Place.A),
    RETURN,
]
PATIENCE = 65_536


# The 8051 takes thousands of clocks for a step of a script, so its unit is slowed down.
SLOWER = {"arm7tdmi": 1, "rv32": 1, "mcs51": 120}


def slow_enough(core):
    return {"dsp.clock": "100 kHz"} if core == "mcs51" else {}


def counting(turns, port=False, last=RETURN):
    """Has started a program which, with its CALL and RETURN, takes `turns` + 5 cycles."""
    script = Script(port)
    script.load(0, [encode(Op.LOOP, Number(turns), 1), COUNT, last])
    script.issue(START)
    return script


def endless(port=False):
    script = Script(port)
    script.put(Place.X0_MODULO, 7)
    script.load(0, ENDLESS)
    script.issue(START)
    return script


def accesses(chip, script):
    """Each access to the unit as its register, its time and whether it writes."""
    seen = []
    with chip.on_access("dsp", seen.append):
        script.start(chip).resume()
    return [(each.address & 0xFFC, each.time_s, each.is_write) for each in seen]


def last_write(seen, offset):
    return max(time for at, time, is_write in seen if (at, is_write) == (offset, True))


def outcome(result):
    return without(result.to_dict(), "host", "config")


@pytest.mark.parametrize("last", [RETURN, 0], ids=["done", "error"])
@pytest.mark.parametrize("core", CORES)
def test_the_end_of_a_program_wakes_the_host(dsp_chip, core, last):
    chip, cores = dsp_chip(core, slow_enough(core)), []
    for turns in (1000, 2200):
        script = counting(turns, last=last)
        script.unit.finish(PATIENCE)
        script.add(Action.SLEEP, expect=script.status())
        script.add(Action.READ, STATUS, expect=0)
        assert script.get(Place.AL) == turns
        cores.append(script.run(chip).components.cpu)
        assert chip.variables["interrupts"] == 1
    assert cores[1].sleep_cycles - cores[0].sleep_cycles == 1200 * SLOWER[core]
    assert cores[1].cycles - cores[0].cycles == 1200 * SLOWER[core]


@pytest.mark.parametrize("core", CORES)
def test_a_refused_instruction_interrupts_and_a_good_one_does_not(dsp_chip, core):
    chip, script = dsp_chip(core), Script()
    script.issue(COUNT)
    script.add(Action.SLEEP)
    assert script.start(chip).resume().stop == "halt"

    script = Script()
    script.issue(RETURN)
    script.add(Action.SLEEP, expect=script.status())
    script.run(chip)
    assert chip.variables["interrupts"] == 1


@pytest.mark.parametrize("ratio", [1, 0.25, 4, 0.3, 3.3])
@pytest.mark.parametrize("core", PORTED)
def test_the_port_waits_for_a_program_on_any_clock(dsp_chip, core, ratio):
    chip, cores = dsp_chip(core, {"dsp.clock": f"{10 * ratio:g} MHz"}), []
    for turns in (1000, 4300):
        script = counting(turns, port=True)
        script.wait()
        assert script.get(Place.AL) == turns
        cores.append(script.run(chip).components.cpu)
    assert cores[1].stall_cycles - cores[0].stall_cycles == round(3300 / ratio)
    assert cores[1].working_cycles == cores[0].working_cycles
    assert 1005 / ratio - 100 < cores[0].stall_cycles <= 1005 / ratio


@pytest.mark.parametrize("core", PORTED)
def test_a_host_waits_exactly_to_the_end_of_the_program(dsp_chip, core):
    source = """#include "drivers/dsp.h"
        const uint32_t program[] = {DSP_LOOP(DSP_R0, 1), DSP_NOP(), DSP_RETURN()};
        __attribute__((noipa)) void run(void) {
          dsp_port_issue(DSP_CALL(DSP_R1));
          dsp_port_issue(DSP_NOP());
        }
        int main(void) {
          dsp_load(DSP_BASE, 0, program, 3);
          dsp_port_put(DSP_R0, 100);
          run();
          return dsp_failed(DSP_BASE);
        }"""
    result = dsp_chip(core, source=source).run()
    # The program takes 105 cycles, in the first of which the host issues the CALL.
    assert (result.exit_code, result.components.cpu.stall_cycles) == (0, 104)


@pytest.mark.parametrize("core", PORTED)
def test_the_port_gives_up_on_an_endless_program(dsp_chip, core):
    script = endless(port=True)
    script.add(Action.PORT_GET, Place.X0_MODULO, expect=0)
    script.unit.fail(Cause.WHILE_BUSY, encode(Op.MOVE, Place.DATA, Place.X0_MODULO))
    script.check_status(acknowledge=False)
    chip = dsp_chip(core)
    result = script.run(chip, cycles=False)
    assert result.components.cpu.stall_cycles == PATIENCE
    assert "MOVE(DATA, X0_MODULO)" in result.warnings.dsp


@pytest.mark.parametrize("core", CORES)
def test_the_bus_refuses_while_a_program_runs_and_the_program_goes_on(dsp_chip, core):
    script = counting(3000)
    for action, where, value, word in [
        (Action.ISSUE, 0, START, START),
        (Action.PUT, Place.AH, 5, encode(Op.MOVE, Place.AH, Place.DATA)),
        (Action.GET, Place.AL, 0, encode(Op.MOVE, Place.DATA, Place.AL)),
        (Action.LOAD, 2, COUNT, COUNT),
    ]:
        script.add(action, where, value, expect=0)
        script.unit.fail(Cause.WHILE_BUSY, word, where if action == Action.LOAD else None)
        script.check_status()
    script.wait()
    script.check_state(memories=False)
    assert script.get(Place.AL) == 3000
    assert script.run(dsp_chip(core, slow_enough(core))).components.cpu.stall_cycles == 0


@pytest.mark.parametrize("core", PORTED)
def test_abort_leaves_the_state_of_its_cycle(dsp_chip, core):
    chip, stopped_at = dsp_chip(core), set()
    for delay in range(1, 15):
        script = Script()
        script.put(Place.X0_MODULO, 7)
        # The host's way to ABORT is always as long, so it meets each cycle of a turn of 14.
        script.load(0, [*ENDLESS, encode(Op.LOOP, Number(delay), 1), COUNT, START])
        script.issue(encode(Op.CALL, Number(len(ENDLESS))))
        script.add(Action.DELAY, value=5)
        script.add(Action.ABORT)
        seen = accesses(chip, script)
        cycles = round(10e6 * (last_write(seen, CONTROL) - last_write(seen, INSTRUCTION)))
        before = script.unit.cycles - 2  # The CALL has been counted.
        script.unit.finish(cycles - 2)
        script.unit.cycles = before + cycles  # It may cut an instruction's second cycle short.
        stopped_at.add(script.unit.pc)
        script.unit.pc = None
        script.check_state()
        script.issue(encode(Op.CALL, Number(5)))  # Its RETURN must find the stack empty.
        script.wait()
        script.check_state(memories=False)
        script.run(chip)
    assert stopped_at == set(range(len(ENDLESS)))


@pytest.mark.parametrize("action", [Action.WAIT, Action.SLEEP], ids=["polling", "asleep"])
@pytest.mark.parametrize("core", CORES)
def test_an_endless_program_ends_at_the_limit(dsp_chip, core, action):
    script = endless()
    script.add(action)
    chip = dsp_chip(core, {"limit": "50 ms", "dsp.clock": "1 MHz"})
    started = last_write(accesses(chip, script), INSTRUCTION)
    result = script.start(chip).resume()
    assert result.stop == "limit"
    assert result.time_s == pytest.approx(0.05, abs=1e-5)
    assert result.components.dsp.busy_cycles == pytest.approx(1e6 * (0.05 - started), abs=8)


@pytest.mark.parametrize("core", PORTED)
def test_a_slow_unit_holds_up_a_host_that_issues_in_every_cycle(dsp_chip, core):
    source = f"""#include "drivers/dsp.h"
        __attribute__((noipa)) void run(void) {{ {"dsp_port_issue(DSP_NOP());" * 100} }}
        int main(void) {{ run(); return 0; }}"""
    cycles = {
        clock: dsp_chip(core, {"dsp.clock": clock}, source).call("run").cycles
        for clock in ("2.5 MHz", "10 MHz", "40 MHz")
    }
    assert cycles["40 MHz"] == cycles["10 MHz"] < 105
    assert cycles["2.5 MHz"] == pytest.approx(400, abs=8)


WITH_DMA = {
    "dma": {"type": "peripheral.dma", "base": DMA},
    "shared": {"type": "memory.ram", "base": SHARED + 0x1000_0000, "size": "4 KiB"},
}


@pytest.mark.parametrize("quantum", ["100 ns", "10 ms"])
def test_dma_streams_through_the_places(dsp_chip, quantum):
    script = Script()
    stream = Stream(script, seed=3)
    values = [stream.value() for _ in range(64)]
    script.add(Action.DMA_PUT, Place.X0_INC, len(values))
    for value in values:
        script.unit.put(Place.X0_INC, value)
    square = [encode(Op.MOVE, Place.R0, Place.X1_INC), encode(Op.MUL, Place.A, Place.R0, Place.R0)]
    square.append(encode(Op.MOVE, Place.Y0_INC, Place.AH))
    script.load(0, [encode(Op.LOOP, Number(len(values)), 3), *square, RETURN])
    script.issue(START)
    script.wait()
    script.add(Action.DMA_GET, Place.Y1_INC, len(values))
    squares = [script.unit.get(Place.Y1_INC) for _ in values]
    script.check_state()

    chip = dsp_chip("rv32", {"dsp.owner": None, "quantum": quantum}, **WITH_DMA)
    script.start(chip).write("shared", struct.pack("<64i", *values))
    script.verify(chip, chip.resume())
    assert list(struct.unpack("<64i", chip.read("shared", 256))) == squares
    assert len(set(squares)) > 10


@functools.cache
def eventful(port):
    """Random programs, a sleep, a wait and an abort."""
    script = Script(port)
    Stream(script, seed=4).programs(5)
    script.load(0, [encode(Op.LOOP, Number(20_000), 1), COUNT, RETURN])
    script.issue(START)
    script.unit.finish(PATIENCE)
    script.add(Action.SLEEP, expect=script.status())
    script.unit.done = False
    script.issue(START)
    script.wait()
    script.check_state(memories=False)
    # Only another run can tell what the rest should give.
    script.add(Action.ISSUE, value=START)
    script.add(Action.DELAY, value=7)
    script.add(Action.ABORT)
    script.add(Action.GET, Place.AL)
    return script


@pytest.mark.parametrize("clock", ["10 MHz", "3.3 MHz", "27 MHz"])
@pytest.mark.parametrize("core", CORES)
def test_the_quantum_changes_nothing(dsp_chip, core, clock):
    script, outcomes = eventful(port=core in PORTED), []
    for quantum in QUANTA[::2]:
        chip = dsp_chip(core, {"quantum": quantum, "dsp.clock": clock})
        result = script.run(chip, cycles=False)
        outcomes.append((outcome(result), script.answers(chip)))
    assert all(other == outcomes[0] for other in outcomes)


@pytest.mark.parametrize("clock", ["10 MHz", "3.3 MHz"])
@pytest.mark.parametrize("core", CORES)
def test_slices_snapshots_and_resets_change_nothing(dsp_chip, core, clock):
    script = eventful(port=core in PORTED)
    chip = dsp_chip(core, {"dsp.clock": clock})

    def ending(result):
        return outcome(result), script.answers(chip)

    whole = ending(script.start(chip).resume())
    begin, end = script.start(chip).run_until(0.0).time_s, whole[0]["time_s"]
    in_a_program = []
    for index in range(200):
        chip.run_until(begin + (end - begin) * index / 200)
        if chip.read(BASES[core] + STATUS, 4)[0] & 1:
            in_a_program.append(chip.snapshot())
    assert ending(chip.resume()) == whole

    assert len(in_a_program) >= 4
    for saved in in_a_program[:: -math.ceil(len(in_a_program) / 4)]:
        chip.restore(saved)
        assert ending(chip.resume()) == whole
    chip.restore(in_a_program[-1])
    assert ending(script.start(chip).resume()) == whole

    chip.restore(in_a_program[-1])
    fresh = Script()
    fresh.check_state()
    fresh.issue(START)  # The program memory is empty again too.
    fresh.wait()
    fresh.check_status()
    fresh.run(chip)
