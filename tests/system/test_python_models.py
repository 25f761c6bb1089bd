"""tandem.Model, and the example of docs/models.md."""

import gc
import shutil
import subprocess
import sys
import threading
import weakref
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tandem
from manual import Page
from support import QUANTA, ROOT, figures, numbers, run_process
from tandem._simulation import Option, Simulation

FOLDER = ROOT / "examples/python_model"
CONFIG = FOLDER / "chip.json"
MESSAGE = b"The quick brown fox jumps over the lazy dog."
BASE = 0x4001_0000

WRITE, READ, POLL, SLEEP, WRITE_BYTE = range(1, 6)
REPLAY = f"""
#include "drivers/cpu.h"
#include "drivers/intc.h"
volatile uint32_t steps[3 * 32], seen[8];
int main(void) {{
  volatile uint32_t* out = seen;
  intc_enable(INTC_BASE, 3);
  for (volatile uint32_t* step = steps; step[0] != 0; step += 3) {{
    device_word* const word = device_register({BASE}, step[1]);
    const uint32_t value = step[2];
    switch (step[0]) {{
      case {WRITE}: *word = value; break;
      case {READ}: *out++ = *word; break;
      case {POLL}: while (*word != value) continue; break;
      case {SLEEP}: cpu_sleep(); break;
      case {WRITE_BYTE}: *(volatile uint8_t*)word = value; break;
    }}
  }}
  return 0;
}}
"""
FEEDER = """
#include "drivers/cpu.h"
#include "drivers/dma.h"
#include "drivers/intc.h"
volatile uint32_t message[11], sum;
int main(void) {
  intc_enable(INTC_BASE, DMA_IRQ);
  *device_register(CRC_BASE, ACME_CRC_SUM) = ~0u;
  dma_start(DMA_BASE, CRC_BASE + ACME_CRC_DATA, (uintptr_t)message, sizeof message,
            DMA_WORDS | DMA_FIXED_DESTINATION | DMA_INTERRUPT);
  cpu_sleep();
  sum = ~*device_register(CRC_BASE, ACME_CRC_SUM);
  return 0;
}
"""


class Delay(tandem.Model):
    type = "test.delay"
    ending = tandem.Parameter("loud", choices=["loud", "silent"])
    GO = tandem.Register(0x0)
    DONE = tandem.Register(0x4, access="read")
    MISSED = tandem.Register(0x8, access="read")

    def __init__(self):
        self.history = []

    @GO.on_write
    def count(self):
        if self.busy:
            self.MISSED += 1
            return
        self.history.append(100 // self.GO)
        self.irq = False
        self.work(self.GO)
        self.DONE = len(self.history)
        self.irq = self.ending == "loud"


@pytest.fixture(scope="module")
def crc(build):
    return build((FOLDER / "main.c").read_text(), config=CONFIG)


@pytest.fixture(scope="module")
def replay(build):
    return build(REPLAY, config="rv32")


@pytest.fixture
def chip_with(replay):
    def make(model, **settings):
        unit = {"type": model.type, "base": BASE, "irq": 3}
        own = {"plugins": [model], "unit": unit, "outputs": ["seen"]}
        return tandem.Platform("rv32", firmware=replay, set=own | settings)

    return make


def steps(*each):
    return {"steps": [word for step in each for word in (*step, 0, 0)[:3]]}


def test_the_manual_shows_the_folders_files_and_zlibs_sum():
    page = Page("docs/models.md")
    for name in ("crc.py", "chip.json", "main.c"):
        assert page.files[name] == (FOLDER / name).read_text()
    assert f"{zlib.crc32(MESSAGE):#010x}" in page.text


def test_a_class_in_a_script(crc, tmp_path):
    shutil.copy(crc, tmp_path / "crc.elf")
    ending = """
unit = {"type": "acme.crc", "base": 0x4001_0000, "irq": 3}
chip = tandem.Platform("rv32", firmware="crc.elf", set={"plugins": [Crc], "crc": unit})
rows = tandem.sweep("rv32", {"crc.width": [1, 32]}, firmware="crc.elf", jobs=1,
                    set={"plugins": [Crc], "crc": unit})
saved = chip.snapshot()
print(chip.run().components.crc.busy_cycles, *rows["components.crc.busy_cycles"])
"""
    script = (FOLDER / "crc.py").read_text() + ending
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path) == b"88 352 11\n"


@settings(max_examples=20)
@given(st.binary(min_size=44, max_size=44), st.integers(1, 32), st.sampled_from(QUANTA))
def test_the_example_agrees_with_zlib_at_any_quantum(crc, message, width, quantum):
    def run(**more):
        own = {"crc.width": width, "crc.clock": "700 kHz"}
        chip = tandem.Platform(CONFIG, firmware=crc, set=own | more, energy=True)
        return chip.run({"message": message})

    result = run(quantum=quantum, engine="interpreter")
    assert numbers(result)["sum"] == zlib.crc32(message)
    assert result.components.crc.busy_cycles == 11 * -(-32 // width)
    assert result.components.crc.area_ge == 450 + 60 * width
    assert figures(result) == figures(run())


def test_the_timeline_shows_its_work(crc):
    simulation = Simulation(CONFIG, firmware=Option(str(crc), "firmware"), timeline=True)
    simulation.run()
    (spans,) = (t["spans"] for t in simulation.timeline()["tracks"] if t["component"] == "crc")
    assert [(what, end - first) for what, first, end in spans] == [("add", 8)] * 11


def test_each_switching_bit_takes_energy_in_its_cycle(chip_with):
    class Steps(tandem.Model):
        type = "test.steps"
        area_ge = 1000
        GO = tandem.Register(0)
        inner = tandem.Register(bits=70)

        @GO.on_write
        def go(self):
            for value in (0b111, 0b101, 2**70 - 1):
                self.work(1)
                self.inner = 0xFFFF  # Only the last value of a cycle counts.
                self.inner = value
            self.work(20_000)
            self.inner, self.irq = 0, True

    free = {"static": 0, "idle": 0, "access": 0, "data": {"energy": 0}}
    chip = chip_with(Steps, **{"unit.power": free})
    trace = chip.power(steps((WRITE, 0, 0b11), (SLEEP,)), detail=True)
    picojoules = np.rint(trace.components["unit"] * 5 / 10e6 * 1e12)
    busy = np.trim_zeros(picojoules)
    clock = 40
    assert list(busy[:5] - clock) == [2, 3, 1, 68, 0]
    assert (len(busy), busy[-1]) == (20_004, 70)
    expected = (20_003 * clock + 2 + 3 + 1 + 68 + 70) * 1e-12
    assert trace.result.components.unit.energy_j == pytest.approx(expected)


@pytest.mark.parametrize("wait", [(SLEEP,), (POLL, 4, 1)], ids=["sleep", "poll"])
def test_the_core_waits_for_just_its_latency(chip_with, wait):
    def cycles(latency, **more):
        result = chip_with(Delay, **more).run(steps((WRITE, 0, latency), wait, (READ, 4)))
        assert numbers(result)["seen"][0] == 1
        return result.components.cpu.cycles

    late = cycles(500_001_000) - cycles(1000) - 500_000_000
    assert late == 0 if wait == (SLEEP,) else abs(late) < 10
    assert len({cycles(1000, quantum=quantum) for quantum in QUANTA}) == 1


@pytest.mark.parametrize(
    ("mistake", "warning"),
    [({"unit.ending": "silent"}, "still at work"), ({"unit.irq": 4}, "intc_enable")],
)
def test_sleeping_in_vain_is_a_halt(chip_with, mistake, warning):
    result = chip_with(Delay, **mistake).run(steps((WRITE, 0, 1000), (SLEEP,)))
    assert result.stop == "halt"
    assert warning in result.warnings.unit


def test_accesses_while_it_is_busy_see_the_present(chip_with):
    script = (WRITE, 0, 900), (WRITE, 0, 5), (READ, 4), (READ, 8), (SLEEP,), (READ, 4)
    result = chip_with(Delay).run(steps(*script))
    assert numbers(result)["seen"][:3] == [0, 1, 1]
    assert result.components.unit.busy_cycles == 900


def test_wide_registers_and_their_highest_byte(chip_with):
    class Queue(tandem.Model):
        type = "test.queue"
        IN = tandem.Register(0x0, bits=44, access="write")
        OUT = tandem.Register(0x8, bits=64, access="read")

        def __init__(self):
            self.OUT = -2
            self.waiting = []

        @IN.on_write
        def push(self):
            self.waiting.append(self.IN)

        @OUT.on_read
        def pop(self):
            self.OUT = self.waiting.pop(0) if self.waiting else 0

    chip = chip_with(Queue)
    writes = (WRITE, 0, 7), (WRITE_BYTE, 4, 0x21), (WRITE_BYTE, 5, 0xF3), (READ, 0)
    result = chip.run(steps(*writes, *[(READ, 8), (READ, 12)] * 3))
    assert numbers(result)["seen"][:7] == [0, 2**32 - 2, 2**32 - 1, 7, 0x321, 0, 0]
    for step in ((WRITE, 8, 0), (READ, 16)):
        refused = chip.run(steps(step))
        assert (refused.stop, refused.exit_code) != ("exit", 0)


def test_a_subclass_can_replace_a_method(chip_with):
    class Twice(Delay):
        type = "test.twice"

        def count(self):
            self.work(self.GO)
            super().count()

    result = chip_with(Twice).run(steps((WRITE, 0, 50), (SLEEP,)))
    assert result.components.unit.busy_cycles == 100


def test_a_snapshot_and_a_reset_restore_all_of_it(chip_with):
    chip = chip_with(Delay, energy=True)
    inputs = steps(*[(WRITE, 0, 50_000), (SLEEP,), (READ, 4)] * 3)
    whole = chip.run(inputs)
    assert numbers(whole)["seen"][:3] == [1, 2, 3]
    chip.reset(inputs)
    paused = chip.run_until("7 ms")
    assert 50_000 < paused.components.unit.busy_cycles < 70_000
    saved = chip.snapshot()
    for _ in range(3):
        assert figures(chip.resume()) == figures(whole)
        chip.restore(saved)


def test_what_cannot_be_copied_is_named(chip_with):
    class Locked(Delay):
        def __init__(self):
            self.lock = threading.Lock()

    with pytest.raises(tandem.Error, match=r'Locked\.lock: "unit" cannot be saved'):
        chip_with(Locked)


def test_leak_sees_its_registers_here_and_on_workers(crc):
    class Blinker(tandem.Model):
        type = "acme.crc"
        mask = tandem.Parameter(0)
        DATA, SUM, BUSY = tandem.Register(0), tandem.Register(4), tandem.Register(8)
        inner = tandem.Register()

        @DATA.on_write
        def blink(self):
            self.BUSY, self.irq = 1, False
            self.work(30)
            self.inner = self.DATA & self.mask
            self.work(1)
            self.inner = 0
            self.work(30)
            self.BUSY, self.irq = 0, True

    def t_values(mask, jobs):
        own = {"plugins": [Blinker], "crc.mask": mask, "inputs.message": [0] * 11}
        return tandem.leak(CONFIG, secret="message", firmware=crc, set=own, traces=60, jobs=jobs).t

    blinking = t_values(0xFFFF_FFFF, 1)
    assert np.array_equal(blinking, t_values(0xFFFF_FFFF, 2))
    assert np.count_nonzero(abs(blinking - t_values(0, 1)) > 4.5) == 2 * 11


def test_a_dma_can_drive_it_while_the_core_sleeps(build, write):
    dma = {"type": "peripheral.dma", "base": 0x4002_0000, "irq": 4}
    config = write("dma.json", {"extends": str(CONFIG), "components": {"dma": dma}})
    firmware = build(FEEDER, config=config)

    def run(**more):
        own = {"regions": [], "crc.width": 32} | more
        return tandem.Platform(config, firmware=firmware, set=own, energy=True).run()

    assert numbers(run())["sum"] == zlib.crc32(MESSAGE)
    assert figures(run(quantum="100 ns")) == figures(run())
    with pytest.raises(RuntimeError, match="still at work"):
        run(**{"crc.width": 1})


def test_python_gets_the_exception_and_can_run_again(chip_with):
    chip = chip_with(Delay)
    with pytest.raises(ZeroDivisionError) as caught:
        chip.run(steps((WRITE, 0, 7), (SLEEP,), (WRITE, 0, 0), (READ, 4)))
    assert caught.traceback[-1].name == "count"
    assert chip.variables["seen"][0] == 0  # It did not get as far as reading DONE.
    assert chip.run(steps((WRITE, 0, 5), (SLEEP,))).exit_code == 0
    with pytest.raises(ZeroDivisionError):
        list(chip.capture(2, inputs=steps((WRITE, 0, 0)), jobs=1))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("self.SUM ^= self.DATA", "1 // 0", "crc.py:20: ZeroDivisionError"),
        ("self.SUM ^= self.DATA", "self.SUM = 0.5", "crc.py:20: TypeError"),
        ("self.SUM ^= self.DATA", "raise SystemExit(0)", "crc.py:20: SystemExit"),
        ("self.BUSY, self.irq = 1, False", "self.add()", "crc.py:19: RecursionError"),
        ("self.SUM ^= self.DATA", "tandem.Platform('aes')", "crc.py:20: tandem.Error: a callback"),
        ("self.SUM ^= self.DATA", "self.width = 3", "crc.py:20: AttributeError: only a config"),
        ("self.SUM ^= self.DATA", "self.SUM ^=", "crc.py:20: SyntaxError"),
        ("self.SUM ^= self.DATA", "yield 1", "Crc.add: it may not yield"),
        ("self.BUSY, self.irq = 0", "self.BUSYY, self.irq = 0", "did you mean self.BUSY?"),
        ("self.BUSY, self.irq = 0", "self.BSUY, self.irq = 0", "did you mean self.BUSY?"),
        ("self.irq = 0", "self.IRQ = 0", "self.IRQ is a new attribute; did you mean self.irq?"),
        ("add(self)", "add(self, value)", "Crc.add: it must take self alone"),
        ("self.work(1)", "self.work(2.0)", "crc.py:23: TypeError: work takes a whole number"),
        ("self.work(1)", "self.work(-1)", "crc.py:23: ValueError: -1 cycles"),
        ("self.work(1)", "self.work(2**70)", "crc.py:23: ValueError"),
        (
            "self.BUSY, self.irq = 1, False",
            "self.work(999)",
            "crc.py:19: RuntimeError: it is still",
        ),
        ("450 + 60", "{}[0] + 60", 'crc.py:15: KeyError: 0 (making "crc")'),
        ("450 + 60", "self.work(1) + 60", "crc.py:15: RuntimeError: only an access"),
        ("450 + 60", "-450 + 60", "Crc.area_ge: -210 will not do"),
        ("import tandem", "import tandm", "crc.py:1: ModuleNotFoundError"),
        ("(0x4,", "(0x0,", "Crc.SUM: it overlaps DATA"),
        ("(0x4,", "(0x5,", "Crc.SUM: give an offset"),
        ("(0x4,", "(0x1000,", "Crc.SUM: give an offset"),
        ("bits=1", "bits=0", "Crc.BUSY: 0 bits"),
        ('"write")', '"rw")', "Crc.DATA: there is no access 'rw'"),
        ('"write")', '"read")', "Crc.add: nothing can call it"),
        ("BUSY = tandem", "busy = tandem", "Crc.busy: tandem.Model has this name"),
        ("Parameter(4,", "Parameter(0,", "Crc.width: the default 0"),
        ("width", "clock", 'parameter "clock" has a name that is taken'),
    ],
)
def test_a_mistake_is_named_with_its_place(cli, crc, write, old, new, message):
    plugin = write("crc.py", (FOLDER / "crc.py").read_text().replace(old, new))
    ended = cli("run", CONFIG, "--firmware", crc, "--set", 'plugins=["crc.py"]')
    ended.assert_refused(plugin, message)


def test_other_attributes_are_no_misspellings(chip_with):
    class Keeper(Delay):
        missed = 0

        def __init__(self):
            self.done = 0

        def count(self):
            self.done = self.missed = self.gone = self._done = 1

    assert chip_with(Keeper).run(steps((WRITE, 0, 1))).exit_code == 0


def test_a_sweeps_row_names_the_users_file(crc, write):
    source = (FOLDER / "crc.py").read_text().replace("% self.width", "% (self.width - 1)")
    plugin = write("crc.py", source.replace("450 + 60", "9 // (self.width - 3) ** 2 + 60"))
    options = {"firmware": crc, "set": {"plugins": [plugin]}, "jobs": 1}
    errors = tandem.sweep(CONFIG, {"crc.width": [1, 2, 3]}, **options)["error"]
    assert errors[0].startswith(f"{plugin}:22: ZeroDivisionError")
    assert errors[2].startswith(f"{plugin}:15: ZeroDivisionError")
    assert list(errors.isna()) == [False, True, False]


def test_a_class_that_cannot_travel_is_refused_by_a_sweep(replay):
    class Bound(Delay):
        lock = threading.Lock()

    own = {"plugins": [Bound], "unit": {"type": Bound.type, "base": BASE}}
    with pytest.raises(tandem.Error, match="Bound cannot be copied for workers"):
        tandem.sweep("rv32", {"seed": [1, 2]}, firmware=replay, set=own, jobs=1)


def test_threads_can_each_have_one(crc):
    def run(width):
        chip = tandem.Platform(CONFIG, firmware=crc, set={"crc.width": width})
        return numbers(chip.run())["sum"]

    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(run, range(1, 33))) == {zlib.crc32(MESSAGE)}


def test_it_goes_with_its_platform(chip_with):
    made = []

    class Noted(Delay):
        def __init__(self):
            made.append(weakref.ref(self))

    chip = chip_with(Noted)
    assert made[0]() is not None
    del chip
    gc.collect()
    gc.collect()
    assert made[0]() is None


def test_python_can_exit_while_another_thread_runs_one(crc):
    script = f"""
import threading, tandem
chip = tandem.Platform({str(CONFIG)!r}, firmware={str(crc)!r})
has_run = threading.Event()
def run():
    while chip.run():
        has_run.set()
threading.Thread(target=run, daemon=True).start()
has_run.wait()
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=60)


def test_a_sweep_on_threads_leaves_the_class_alone(chip_with, replay):
    class Local(Delay):
        EXTRA = tandem.Register(0xC)

    chip, register = chip_with(Local), Local.EXTRA
    inputs = steps((WRITE, 0, 5), (SLEEP,))
    own = {"plugins": [Local], "unit": {"type": Local.type, "base": BASE}, "inputs": inputs}
    with ThreadPoolExecutor(2) as threads:
        rows = tandem.sweep("rv32", {"seed": [1, 2, 3]}, firmware=replay, set=own, executor=threads)
    assert list(rows["components.unit.busy_cycles"]) == [5] * 3
    assert Local.EXTRA is register
    assert chip.run(inputs).exit_code == 0


def test_what_it_prints_stays_out_of_the_json(crc, write):
    prints = "print('Python'); import ctypes; ctypes.CDLL(None).puts(b'libc'); self.SUM ^="
    plugin = write("crc.py", (FOLDER / "crc.py").read_text().replace("self.SUM ^=", prints))
    ended = run_process("run", CONFIG, "--firmware", crc, f'--set=plugins=["{plugin}"]', "--json=-")
    assert ended.json["exit_code"] == 0
    assert sorted(ended.err.split()) == ["Python"] * 11 + ["libc"] * 11
