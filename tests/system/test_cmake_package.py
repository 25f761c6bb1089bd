"""The examples that are built with find_package(Tandem), outside the source tree."""

import re
import shutil
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tandem
from manual import Page, follow
from support import QUANTA, ROOT, figures, numbers, run_process

PAGE = Page("docs/models-cpp.md")
PACKAGE = Path(tandem.__file__).parent
# The adder takes 2 us, and the chip runs at 10 MHz.
LATENCY = 20
# SystemC's headers take most of the time, so compile them once.
MORE_MODELS = """
target_sources(models PRIVATE mistaken_models.cpp)
set_target_properties(models PROPERTIES UNITY_BUILD ON)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The reader's copy of examples/plugin, with more models in it, at the end of the page."""
    source, home = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("my") / "own folder"
    examples = shutil.copytree(
        ROOT / "examples", source / "examples", ignore=shutil.ignore_patterns("build")
    )
    shutil.copy(Path(__file__).with_name("mistaken_models.cpp"), examples / "plugin")
    with (examples / "plugin/CMakeLists.txt").open("a") as lists:
        lists.write(MORE_MODELS)
    home.mkdir()
    # The linker drops all that it may.
    flags = {"CXXFLAGS": "-Wall -Wextra -Werror", "LDFLAGS": "-Wl,--gc-sections -s"}
    follow(PAGE, home, TANDEM=str(source), **flags)
    return home / "plugin"


def test_a_library_carries_the_version_once(folder, tmp_path):
    command = ["objcopy", "-Obinary", "-j.tandem_version", folder / "build/libmodels.so", "text"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert (tmp_path / "text").read_text() == tandem.__version__ + "\0"


def cycles_of(result):
    return result["components"]["cpu"]["cycles"]


def speck_states(key, block):
    """After each round, as one number."""

    def rotated(word, left):
        return (word << left | word >> 32 - left) % 2**32

    def round_of(x, y, k):
        x = (rotated(x, 24) + y) % 2**32 ^ k
        return x, rotated(y, 3) ^ x

    (k, *schedule), (y, x) = key, block
    for index in range(27):
        x, y = round_of(x, y, k)
        yield x << 32 | y
        word, k = round_of(schedule[index], k, index)
        schedule.append(word)


def words(count):
    return st.lists(st.integers(0, 2**32 - 1), min_size=count, max_size=count)


@pytest.mark.parametrize(("unrolled", "cycles"), [(1, 27), (4, 7)])
def test_the_accelerators_result_time_area_and_energy(folder, unrolled, cycles):
    def make(**settings):
        everywhere = {"speck.unrolled": unrolled, "expect": None, "energy": True}
        return tandem.Platform(folder / "chip.json", set=everywhere | settings)

    chip, silent = make(), make(**{"speck.power.text.energy": 0})
    slowest = make(**{"speck.unrolled": 1}).run()

    @given(words(4), words(2))
    def check(key, block):
        inputs = {"key": key, "plaintext": block}
        result = chip.run(inputs)
        rounds = list(speck_states(key, block))
        y, x = numbers(result)["ciphertext"]
        assert x << 32 | y == rounds[-1]
        assert cycles_of(slowest) - cycles_of(result) == 27 - cycles
        assert result["area_ge"] == 2000 + 800 * unrolled
        held = [0, *rounds[unrolled - 1 : -1 : unrolled], rounds[-1]]
        switched = sum((a ^ b).bit_count() for a, b in pairwise(held))
        joules = result["energy_j"] - silent.run(inputs)["energy_j"]
        assert joules == pytest.approx(switched * 3e-12, rel=1e-6, abs=0)

    check()


def test_a_snapshot_holds_an_encryption_under_way(folder):
    chip = tandem.Platform(folder / "chip.json", set={"energy": True})
    whole = chip.run()
    chip.run_until("cpu_sleep")
    assert chip.read(0x4001_0018, 8) == bytes(8)
    saved = chip.snapshot()
    chip.run({"key": [1, 2, 3, 4]})
    chip.restore(saved)
    assert figures(chip.resume()) == figures(whole)


ADDING = """
#include "drivers/cpu.h"
#include "drivers/dma.h"
#include "drivers/intc.h"
#define ADDER (*(volatile uint32_t*)ADDER_BASE)
uint32_t by_dma, by_core, sum, terms[] = {100, 200, 300, 400, 500, 600};
int main(void) {
  intc_enable(INTC_BASE, DMA_IRQ);
  dma_start(DMA_BASE, ADDER_BASE, (uintptr_t)terms, 4 * by_dma,
            DMA_WORDS | DMA_FIXED_DESTINATION | DMA_INTERRUPT);
  for (uint32_t term = 1; term <= by_core; term++) ADDER = term;
  cpu_sleep();
  sum = ADDER;
  return 0;
}
"""


@pytest.fixture(scope="module")
def adding(folder, build):
    """Makes a chip on which a core and a DMA controller write to the wrapped module."""
    config = folder / "adding.json"
    config.write_text(
        """{"extends": "arm7tdmi", "plugins": ["build/libmodels.so"],
            "components": {"adder": {"type": "example.adder", "base": "0x5000_0000"},
                           "dma": {"type": "peripheral.dma", "base": "0x4000_5000", "irq": 4}},
            "inputs": {"by_dma": 6, "by_core": 5}, "outputs": ["sum"]}"""
    )
    image = build(ADDING, config=config)
    return lambda settings: tandem.Platform(config, firmware=image, set=settings)


BRIDGE = {"type": "bus.bridge", "base": "0x5000_0000", "size": 4, "wait_states": 3}
CHIPS = {
    "plain": {},
    "slow bus": {"bus.wait_states": 2, "bus.data_width": 8},
    "bridge": {"components.bridge": BRIDGE},
    "66 MHz": {"clock": "66 MHz"},
    "energy": {"energy": True},
}


@pytest.mark.parametrize("name", CHIPS)
@pytest.mark.parametrize("inputs", [{"by_dma": 0}, {"by_core": 0}], ids=["core", "dma"])
def test_waiting_adds_its_time_to_each_access(adding, name, inputs):
    # A stub answers at once, and takes what the wrapper does.
    at_once = adding(CHIPS[name] | {"adder.type": "peripheral.stub", "adder.size": 4}).run(inputs)
    result = adding(CHIPS[name]).run(inputs)
    total, accesses = (15, 6) if "by_dma" in inputs else (2100, 7)
    assert numbers(result)["sum"] == total
    assert cycles_of(result) - cycles_of(at_once) == accesses * (
        132 if name == "66 MHz" else LATENCY
    )


def test_waiting_stalls_an_owner_too(adding):
    result = adding({"adder.owner": "cpu"}).run({"by_dma": 0})
    assert result["components"]["cpu"]["stall_cycles"] == 6 * LATENCY


@pytest.mark.parametrize("name", CHIPS)
def test_two_initiators_take_turns_alike_at_any_quantum(adding, name):
    first, *others = (adding(CHIPS[name] | {"quantum": quantum}).run() for quantum in QUANTA)
    assert numbers(first)["sum"] == 2115
    assert first["components"]["dma"]["stall_cycles"] > 6 * LATENCY
    for other in others:
        assert figures(other) == figures(first)


@pytest.mark.parametrize("inputs", [{}, {"by_core": 0}], ids=["both", "dma"])
def test_a_reset_or_a_snapshot_at_any_time_changes_nothing(adding, inputs):
    chip = adding({"energy": True})
    whole = chip.run(inputs)
    chip.reset(inputs)
    for cycle in range(cycles_of(chip.run_until("main")), cycles_of(whole) - 50, 7):
        chip.reset(inputs)
        chip.run_until(cycle * 1e-7)
        assert figures(chip.run(inputs)) == figures(whole), cycle
        chip.reset(inputs)
        chip.run_until(cycle * 1e-7)
        saved = chip.snapshot()
        assert figures(chip.resume()) == figures(whole), cycle
        chip.restore(saved)
        assert figures(chip.resume()) == figures(whole), cycle


def test_a_wrapped_modules_refusal_is_a_fault_and_debug_reads_reach_it(adding, build, folder):
    chip = adding({})
    chip.run()
    assert chip.read(0x5000_0000, 4) == (2115).to_bytes(4, "little")
    image = build("int main(void) { return *(volatile char*)0x50000000; }")
    bare = {"inputs": None, "outputs": None}
    assert tandem.Platform(folder / "adding.json", firmware=image, set=bare).run().stop == "fault"


@pytest.mark.parametrize(
    ("mistake", "energy", "message"),
    [
        ("unsaved", False, '"adder" cannot be saved: its model must override save() and load()'),
        ("unwritable", False, "the register WORD can be written, so attach it with a `write`"),
        ("lineless", False, 'declares the port "irq", so derive its class from InterruptSource'),
        ("throwing", False, '"adder" has thrown an exception: too far'),
        ("silent", False, "a target waits in an access and never answers"),
        ("silent", True, "a target waits in an access and never answers"),
    ],
)
def test_a_models_mistake_is_named(adding, mistake, energy, message):
    with pytest.raises(tandem.Error, match=re.escape(message)) as refusal:
        adding({"adder.type": f"mistaken.{mistake}", "energy": energy, "limit": "0.5 s"}).run(
            {"by_dma": 0}
        )
    assert "E549" not in str(refusal.value)


def test_a_target_that_never_answers_is_named_under_a_short_limit(adding):
    """The meter's readings keep the kernel busy for ever."""
    chip = adding({"adder.type": "mistaken.silent", "energy": True, "limit": "10 ms"})
    with pytest.raises(tandem.Error, match="never answers"):
        chip.run({"by_dma": 0})


def test_an_installed_package_has_all_the_headers_of_a_plain_sc_main(tmp_path):
    assert run_process("--cmake-dir").out == f"{PACKAGE / 'cmake'}\n"
    prefix = tmp_path / "site packages"

    def run(*command):
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    run("cmake", "--install", PACKAGE.parents[1] / "cmake", "--prefix", prefix).check_returncode()
    configure = ["cmake", ROOT / "examples/sc_main", f"-DCMAKE_PREFIX_PATH={prefix}"]
    assert "Build or install Tandem again" in " ".join(run(*configure).stderr.split())
    shutil.copy(PACKAGE / "libtandem.so", prefix / "tandem")
    for command in (configure, ["make", "main.cpp.i"]):
        done = run(*command)
        assert done.returncode == 0, done.stdout + done.stderr
    assert not re.search(r"/usr/include/(sysc/|tlm)", next(tmp_path.rglob("*.i")).read_text())
