"""Pausing, saving, looking into and listening to a platform from Python."""

import gc
import random
import signal
import subprocess
import sys
import threading
import xml.etree.ElementTree

import numpy
import pytest

import tandem
from chips import DMA, cores, saved

CORES = ["arm7tdmi", "rv32", "mcs51"]
PROGRAM = """
#include <stdbool.h>
#include <stdint.h>
#ifdef __SDCC
#define KEPT
#else
#define KEPT __attribute__((noipa))
#endif
volatile int16_t total = -5;
volatile uint8_t rounds = 3;
volatile float ratio = 0.5f;
volatile bool flag = true;
uint8_t key[3] = {1, 2, 3};
int16_t pair[2] = {-1, 2};
KEPT void add(uint8_t amount) { total += amount; }
KEPT void never(void) { total = 0; }
int main(void) {
  for (uint8_t turn = 1; turn <= rounds; turn++) add(turn);
  return total;
}
"""
FIRST_ARGUMENT = {"arm7tdmi": "r0", "rv32": "a0", "mcs51": "dptr"}


@pytest.fixture(params=CORES)
def core(request):
    return request.param


@pytest.fixture
def chip(build, core):
    return tandem.Platform(core, firmware=build(PROGRAM, config=core), set={"regions": ["add"]})


def plain(result):
    return {key: value for key, value in result.to_dict().items() if key != "host"}


def test_it_pauses_before_each_call_of_a_function(chip, core):
    seen = []
    while (result := chip.run_until("add")).stop == "paused":
        assert chip.registers["pc"] == chip.address_of("add")
        assert result.stopped_at.cpu.function == "add"
        seen.append((chip.registers[FIRST_ARGUMENT[core]] & 0xFF, chip.variables["total"]))
    assert seen == [(1, -5), (2, -4), (3, -2)]
    assert plain(result) == plain(chip.run())


def test_it_pauses_at_an_address_and_at_a_time(chip):
    main = chip.address_of("main")
    at_main = chip.run_until(main)
    assert (at_main.stop, chip.registers["pc"]) == ("paused", main)
    for time in (at_main.time_s / 2, f"{at_main.time_s / 2 * 1e9:.0f} ns"):
        chip.reset()
        assert 0 <= chip.run_until(time).time_s - at_main.time_s / 2 + 1e-9 < 5e-6
    assert chip.run_until(0.0).stop == "paused"
    assert chip.run_until("never").exit_code == 1


def test_inputs_are_in_place_at_main(chip):
    chip.reset({"rounds": 4})
    chip.run_until("main")
    assert chip.variables["rounds"] == 4
    chip.variables["rounds"] = 5
    assert chip.resume().exit_code == 10


def test_variables_have_their_types(chip):
    chip.run_until("main")
    names = ["total", "ratio", "flag", "key", "pair"]
    assert [chip.variables[name] for name in names] == [-5, 0.5, True, b"\1\2\3", [-1, 2]]
    values = [-300, 1.25, False, b"abc", [7, -8]]
    for name, value in zip(names, values, strict=True):
        chip.variables[name] = value
    assert [chip.variables[name] for name in names] == values
    assert chip.read("key", 3) == chip.read(chip.address_of("key"), 3) == b"abc"
    chip.write("total", b"\x10\x00")
    assert chip.resume().exit_code == 16 + 6


def test_every_register_keeps_what_is_written(chip):
    chip.run_until("main")
    before = dict(chip.registers)
    for name in before.keys() - {"zero", "cpsr", "psw", "a"}:
        chip.registers[name] = 0x54
        assert dict(chip.registers) == {**before, name: 0x54}
        chip.registers[name] = before[name]
    assert chip.resume().exit_code == 1


def test_a_callback_sees_each_call_and_can_change_it(chip, core):
    whole = plain(chip.run())
    seen = []
    with chip.on_call("add", lambda platform: seen.append(platform.variables["total"])):
        assert plain(chip.run()) == whole
    chip.run()
    assert seen == [-5, -4, -2]

    chip.on_call("add", lambda platform: platform.registers.__setitem__(FIRST_ARGUMENT[core], 10))
    assert chip.run().exit_code == 25


def test_a_loop_at_the_entry_is_one_call(build):
    chip = tandem.Platform("arm7tdmi", firmware=build("regions.c", "counted.S"))
    seen = []
    for name in ("countdown", "recurse"):
        chip.on_call(name, lambda platform: seen.append(platform.registers["r0"]))
    chip.run()
    assert seen == [1, 10, 5, 5, 4, 3, 2, 1]


def test_a_callback_hears_of_the_accesses_to_a_variable(chip, core):
    whole = plain(chip.run())
    chip.run_until("main")
    heard = []
    chip.on_access("total", heard.append)
    assert plain(chip.resume()) == whole
    low = [each for each in heard if each.address == chip.address_of("total")]
    assert [each.value & 0xFF for each in low if each.is_write] == [0xFC, 0xFE, 1]
    assert sum(not each.is_write for each in low) == 4
    assert {(each.initiator, each.size) for each in heard} == {("cpu", 1 if core == "mcs51" else 2)}
    assert [each.time_s for each in heard] == sorted({each.time_s for each in heard})


def test_accesses_by_other_cores_and_by_dma_are_heard(build, tmp_path):
    config = saved(cores(dma={"type": "peripheral.dma", "base": DMA, "irq": 3}), tmp_path)
    image = build("crowd.c", config=config)
    chip = tandem.Platform(config, firmware=image, set={"cpu2.firmware": image, "inputs.first": 1})
    whole = plain(chip.run())
    heard, handlers = [], []
    chip.on_access("shared", heard.append)
    chip.on_access(None, lambda _: None)
    chip.on_call("cpu2:irq_handler", lambda it: handlers.append(it.variables["cpu2:interrupts"]))
    assert plain(chip.run()) == whole
    assert {each.initiator for each in heard} == {"cpu", "cpu2", "dma"}
    copied = sum(each.size for each in heard if each.initiator == "dma" and each.is_write)
    assert copied == whole["components"]["dma"]["bytes"]
    assert handlers == list(range(len(handlers))) != []


class Mine(Exception):
    pass


@pytest.mark.parametrize("kind", [Mine, KeyboardInterrupt])
@pytest.mark.parametrize("listen", ["on_call", "on_access"])
def test_an_exception_keeps_its_type_and_the_run_can_go_on(chip, kind, listen):
    whole = plain(chip.run())

    def fail(_):
        listener.remove()
        raise kind("from the callback")

    listener = getattr(chip, listen)("add" if listen == "on_call" else "total", fail)
    with pytest.raises(kind, match="from the callback"):
        chip.run()
    assert chip.variables["total"] != 1
    assert plain(chip.resume()) == whole


def test_a_callback_cannot_run_any_platform(chip):
    other = tandem.Platform("parallel-ecdsa")
    snapshot = chip.snapshot()
    for action in (
        *(chip.run, chip.resume, chip.reset, chip.snapshot, other.run),
        lambda: chip.restore(snapshot),
        lambda: chip.run_until("add"),
        lambda: tandem.Platform("rv32"),
    ):
        listener = chip.on_call("add", lambda _, action=action: action())
        with listener, pytest.raises(tandem.Error, match="a callback cannot"):
            chip.run()
    assert (chip.run().exit_code, other.run().exit_code) == (1, 0)


def test_a_callback_may_drop_another_platform(chip):
    others = [tandem.Platform("parallel-ecdsa") for _ in range(3)]
    chip.on_call("add", lambda _: (others.pop(), gc.collect()))
    assert (chip.run().exit_code, others) == (1, [])


def test_callbacks_on_several_threads_do_not_deadlock(build):
    def work():
        for _ in range(10):
            chip = tandem.Platform("arm7tdmi", firmware=image)
            chip.on_call("add", lambda platform: calls.append(platform.variables["total"]))
            chip.run({"rounds": 50})

    image, calls = build(PROGRAM), []
    threads = [threading.Thread(target=work, daemon=True) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(60)
    assert len(calls) == 3 * 10 * 50


def test_ctrl_c_leaves_a_platform_that_can_go_on(build):
    chip = tandem.Platform(
        "arm7tdmi",
        firmware=build("volatile unsigned long long n; int main() { for (;;) n++; }"),
        set={"limit": "86400 s"},
    )
    timer = threading.Timer(0.05, signal.raise_signal, [signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        chip.resume()
    count = chip.variables["n"]
    assert chip.run_until(chip.run_until(0.0).time_s + 1e-3).stop == "paused"
    assert chip.variables["n"] > count > 0


@pytest.mark.parametrize(
    "config",
    ["parallel-ecdsa", "parallel-ecdsa-dual", "parallel-ecdsa-8051", "ecdsa-field-ops"],
)
def test_slices_and_snapshots_equal_the_whole_run(config):
    chip = tandem.Platform(config, set={"profile": True})
    whole = plain(chip.run())
    draw = random.Random(4)
    chip.reset()
    snapshots = []
    for time in sorted(draw.uniform(0, whole["time_s"]) for _ in range(8)):
        assert chip.run_until(time).stop == "paused"
        snapshots.append(chip.snapshot())
    assert plain(chip.resume()) == whole
    for snapshot in draw.sample(snapshots, 4):
        chip.restore(snapshot)
        chip.run_until(whole["time_s"] * 0.99)
        assert plain(chip.resume()) == whole


def test_a_restored_wait_for_dma_contends_as_before(build, tmp_path):
    program = """#include "drivers/cpu.h"
        #include "drivers/dma.h"
        #include "drivers/intc.h"
        #include <stdlib.h>
        void irq_handler(void) { _Exit(0); }
        int main(void) {
          intc_enable(INTC_BASE, DMA_IRQ);
          cpu_enable_interrupts();
          dma_start(DMA_BASE, 0x100000, 0x200000, 4096, DMA_WORDS | DMA_INTERRUPT);
          for (;;) {}
        }"""
    dma = {"type": "peripheral.dma", "base": DMA, "irq": 3}
    config = saved({"extends": "arm7tdmi", "components": {"dma": dma}}, tmp_path)
    chip = tandem.Platform(config, firmware=build(program, config=config))
    whole = plain(chip.run())
    chip.run_until(whole["time_s"] / 2)
    chip.restore(chip.snapshot())
    chip.run_until(whole["time_s"] * 0.7)
    assert plain(chip.resume()) == whole


@pytest.mark.parametrize(
    ("action", "words"),
    [
        (lambda chip: chip.run_until("sing"), '"sign"'),
        (lambda chip: chip.run_until("5 parsecs"), "ms"),
        (lambda chip: chip.run_until(-1.0), "run_until"),
        (lambda chip: chip.run_until(float("nan")), "run_until"),
        (lambda chip: chip.run_until(1 << 32), "out of range"),
        (lambda chip: chip.run_until(None), "None will not do"),
        (lambda chip: chip.run_until(True), "True will not do"),
        (lambda chip: chip.run_until(0x9000_0000), "no code"),
        (lambda chip: chip.registers["PC"], "use r0, r1"),
        (lambda chip: chip.write("m1", bytes(5)), "has 4 bytes"),
        (lambda chip: chip.run_until("cpu2:main"), "on_call"),
        (lambda chip: chip.variables["mesage"], '"message"'),
        (lambda chip: chip.variables.__setitem__("m1", 1 << 40), "m1"),
        (lambda chip: chip.registers.__setitem__("r99", 0), "no register"),
        (lambda chip: chip.registers.__setitem__("r0", 1 << 32), "out of range"),
        (lambda chip: chip.read(0x9000_0000, 4), "0x90000000"),
        (lambda chip: chip.read(0, 4, core="cpu3"), "no core"),
        (lambda chip: chip.write("timer", b"1234"), "RAM or ROM"),
        (lambda chip: chip.write(0, 5), "bytes"),
        (lambda chip: chip.send(b"x", to="timer"), "no serial input"),
        (lambda chip: chip.on_call("sign", 3), "function"),
        (lambda chip: chip.on_access(range(0), print), "range"),
        (lambda chip: chip.restore(tandem.Platform("parallel-ecdsa").snapshot()), "this platform"),
    ],
)
def test_refusals(action, words):
    chip = tandem.Platform("parallel-ecdsa-dual")
    with pytest.raises(tandem.Error, match=words):
        action(chip)
    assert chip.resume().exit_code == 0


def test_a_notebook_shows_tables_in_which_text_stays_text(echo):
    chip = tandem.Platform("arm7tdmi", firmware=echo, set={"regions": ["main"]})
    result = chip.run({"text": "<script>&"})
    page = xml.etree.ElementTree.fromstring(f"<div>{result._repr_html_()}</div>")
    assert page.find("pre").text.startswith("<script>&")
    rows = [[cell.text for cell in row] for row in page.iter("tr")]
    assert ["main", "1", f"{result.regions['main'].cycles:,}"] in [row[:3] for row in rows]


def test_a_run_in_slices_stays_ended_and_a_whole_one_is_repeated_with_its_inputs(chip):
    chip.reset({"rounds": 4})
    ended = plain(chip.run_until("1 s"))
    assert plain(chip.run_until("2 s")) == plain(chip.run_until("add")) == ended
    chip.run({"rounds": 4})
    assert chip.run_until("add").stop == "paused"
    assert plain(chip.resume()) == ended


def test_names_can_be_looked_for_and_numpy_values_given(chip):
    chip.run_until("main")
    assert ("pair" in chip.variables, "pear" in chip.variables) == (True, False)
    assert (chip.registers.get("x:y"), "pc" in chip.registers) == (None, True)
    chip.variables["pair"] = numpy.array([3, -4])
    assert chip.variables["pair"] == [3, -4]


def test_no_call_goes_unheard_after_another_listener_has_raised():
    chip = tandem.Platform("parallel-ecdsa-dual", set={"regions": ["cpu2:gf163_multiply"]})
    heard = []
    with chip.on_call("cpu2:gf163_multiply", lambda _: 1 / len(heard)):
        chip.on_call("cpu2:gf163_multiply", heard.append)
        with pytest.raises(ZeroDivisionError):
            chip.run()
    assert chip.resume().regions["cpu2:gf163_multiply"].count == len(heard)


def test_a_callback_for_dma_has_a_deep_stack(build, tmp_path):
    def descend(depth):
        return 0 if depth == 0 else sum(map(descend, [depth - 1])) + 1

    config = saved(cores(dma={"type": "peripheral.dma", "base": DMA, "irq": 3}), tmp_path)
    image = build("crowd.c", config=config)
    chip = tandem.Platform(config, firmware=image, set={"cpu2.firmware": image, "inputs.first": 1})
    depths = {}
    chip.on_access("shared", lambda access: depths.update({access.initiator: descend(800)}))
    chip.run({"rounds": 30})
    assert depths["dma"] == 800


BESIDE_A_RUN = """
import gc, os, sys, threading, time, tandem
other = tandem.Platform("parallel-ecdsa")
chip = tandem.Platform("arm7tdmi", firmware=sys.argv[1], set={"limit": "9999 s"})
chip.on_access("n", lambda _: None)
threading.Thread(target=chip.run, daemon=True).start()
time.sleep(0.05)
"""


@pytest.mark.parametrize(
    "action",
    [
        "pass",
        "if os.fork() == 0: os._exit(other.run().exit_code)\nassert os.wait()[1] == 0",
        "del other; gc.collect()",
        "other.run()",
    ],
    ids=["exit", "fork", "collect", "run"],
)
def test_another_threads_callbacks_hinder_nothing(build, action):
    image = build("volatile int n; int main() { for (;;) n++; }")
    subprocess.run([sys.executable, "-c", BESIDE_A_RUN + action, image], check=True, timeout=60)
